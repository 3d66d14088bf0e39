import assert from 'node:assert/strict';
import type { Peer, Region, RemoteRegion } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, REGION } from '../bytes/shapes.js';
import { withPromise, type Rule } from '../harness/rule.js';

/** Too long for a put into a mapping to finish synchronously. */
const SIZE = 600_000;
const ROUNDS = [1, 2, 3];

/** One way to put a round's bytes and tell the owner, and the owner's way to hear of it. */
interface Signal {
  give(
    peer: Peer,
    remote: RemoteRegion,
    bytes: Uint8Array,
    round: number,
    flag: RemoteRegion,
  ): Promise<unknown>;
  hear(peer: Peer, round: number, flag: Region): Promise<unknown>;
}

function signalling(name: string, signal: Signal): Omit<Rule, 'promise'> {
  return {
    name,
    async origin(side) {
      for (const shape of exportable(side.kinds)) {
        side.begin(JSON.stringify(shape));
        const [remote, flag] = [await side.take(), await side.take()];
        for (const round of ROUNDS) {
          await signal.give(side.peer, remote, seeded(round, SIZE), round, flag);
          await side.meet();
        }
      }
    },
    async target(side) {
      for (const shape of side.each(exportable(side.kinds))) {
        const { patch } = await side.offer(shape, seeded(0, SIZE));
        // In host memory, the flag may well take a faster transport than the bytes do.
        const flag = await side.offer(REGION, new Uint8Array(8));
        for (const round of ROUNDS) {
          await signal.hear(side.peer, round, flag.region);
          await patch.holds(seeded(round, SIZE), `the region in round ${round}`);
          await side.meet();
        }
      }
    },
  };
}

function fenced(peer: Peer, put: Promise<void>, next: () => Promise<unknown>): Promise<unknown> {
  peer.fence();
  return Promise.all([put, next()]);
}

const byFlag: Signal['hear'] = async (_, round, flag) => {
  assert.equal(await flag.waitUntil(0, '>=', round), round);
};

const byMessage: Signal['hear'] = async (peer, round) => {
  sameBytes((await peer.receive({ tag: round })).data, seeded(round, 12), 'the notice');
};

const notice = (round: number) => ({ tag: round, data: seeded(round, 12) });

export const ordering = withPromise(
  'What follows a fence, or a notice, comes after the bytes are visible.',
  [
    signalling('a fence keeps a message behind a put', {
      give: (peer, remote, bytes, round) =>
        fenced(peer, remote.put(bytes), () => peer.send(seeded(round, 12), { tag: round })),
      hear: byMessage,
    }),
    signalling('a fence keeps a put behind a put', {
      give: (peer, remote, bytes, round, flag) =>
        fenced(peer, remote.put(bytes), () => flag.put(Int32Array.of(round))),
      hear: byFlag,
    }),
    signalling('a fence keeps an atomic behind a put that has settled', {
      async give(peer, remote, bytes, _, flag) {
        await remote.put(bytes);
        peer.fence();
        await flag.fetchAdd(0, 1);
      },
      hear: byFlag,
    }),
    signalling('a fence lets a get see a put, and a later put win', {
      async give(peer, remote, bytes, round) {
        const back = new Uint8Array(SIZE);
        await fenced(peer, remote.put(seeded(9, SIZE)), () =>
          fenced(peer, remote.put(bytes), () => remote.get(back)),
        );
        sameBytes(back, bytes, 'what was read');
        await peer.send(seeded(round, 12), { tag: round });
      },
      hear: byMessage,
    }),
    signalling("a put's notice comes after its bytes", {
      give: (_, remote, bytes, round) => remote.put(bytes, 0, { notify: notice(round) }),
      hear: byMessage,
    }),
    signalling('a notice comes after the last of many pages', {
      give(_, remote, bytes, round) {
        const from = Uint32Array.from({ length: 100 }, (_, i) => 99 - i);
        return remote.putPages(bytes, {
          pageBytes: SIZE / 100,
          from,
          to: from,
          notify: notice(round),
        });
      },
      hear: byMessage,
    }),
  ],
);
