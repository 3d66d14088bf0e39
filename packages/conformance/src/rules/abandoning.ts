import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import type { Peer } from '@hawser/core';
import { codeOf, briefPause, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, exportable, REGION, regions } from '../bytes/shapes.js';
import { withPromise, type Rule } from '../harness/rule.js';
import { MIXED } from './series.js';

const SIZE = 1 << 20;
/** Longer than core waits for a peer to finish with the caller's memory, after an abort. */
const BUSY_MS = 1300;
/** After how many turns of the event loop an operation is given up. */
const DELAYS = [0, 1, 3, 10, 40];

/** Says whether the operation was aborted, for it may have finished first. */
async function abortAfter(
  turns: number,
  start: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const controller = new AbortController();
  const outcome = codeOf(start(controller.signal));
  for (let i = 0; i < turns; i++) await turn();
  controller.abort();
  const code = await outcome;
  assert.ok(code === undefined || code === 'HAWSER_ABORTED', `it failed with ${String(code)}`);
  return code !== undefined;
}

/** A short put follows an abandoned one, with `barrier` between them, and must stay. */
function overwriting(name: string, barrier: (peer: Peer) => unknown): Omit<Rule, 'promise'> {
  const last = seeded(2, 8);
  return {
    name,
    async origin(side) {
      for (const delay of exportable(side.kinds).flatMap(() => DELAYS.slice(1, 3))) {
        const remote = await side.take();
        await abortAfter(delay, (signal) => remote.put(seeded(1, SIZE), 0, { signal }));
        await barrier(side.peer);
        await remote.put(last);
        await codeOf(side.peer.flush());
        await side.meet();
      }
    },
    async target(side) {
      const checks = [];
      for (const shape of side.each(exportable(side.kinds).flatMap((each) => [each, each]))) {
        const { patch } = await side.offer(shape, seeded(0, SIZE));
        await side.meet();
        const seen = await patch.read();
        sameBytes(seen.subarray(0, last.length), last, 'the later put');
        checks.push(() => patch.holds(seen, 'a region, some time after its flush'));
        await briefPause();
      }
      for (const check of checks) await check();
    },
  };
}

export const abandoning = withPromise(
  'An abort or timeout costs no other operation, and not the peer. What it leaves behind keeps its order.',
  [
    {
      name: 'operations that time out on a busy peer fail alone',
      core: MIXED,
      async origin(side) {
        const { peer } = side;
        const [remote, target] = [await side.take(), await side.place(BUFFER, seeded(0, 64))];
        await side.meet();
        const patient = Promise.all([remote.put(seeded(1, SIZE)), peer.send(seeded(2, SIZE))]);
        const options = { timeout: 20, tag: 1 };
        const hasty = [
          remote.put(seeded(3, 8), SIZE, options),
          remote.get(target.data, SIZE + 64, options),
          remote.fetchAdd(SIZE + 8, 0, options),
          peer.send(seeded(4, SIZE), options),
          peer.send(seeded(4, 8), { ...options, synchronous: true }),
        ];
        for (const code of await Promise.all(hasty.map(codeOf))) {
          assert.ok(
            code === undefined || code === 'HAWSER_TIMEOUT',
            `one failed with ${String(code)}`,
          );
        }
        await target.fill(seeded(5, 64));
        await patient;
        assert.equal(await codeOf(peer.flush()), 'HAWSER_TIMEOUT');
        const back = new Uint8Array(SIZE);
        await remote.get(back);
        sameBytes(back, seeded(1, SIZE), 'what the patient put wrote');
        await target.holds(seeded(5, 64), 'the target of the get that timed out');
      },
      async target(side) {
        await side.offer(REGION, seeded(0, SIZE + 128));
        await side.meet();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BUSY_MS);
        sameBytes((await side.peer.receive({ tag: 0 })).data, seeded(2, SIZE), 'the message');
      },
    },
    overwriting('an abandoned put lands before a later flush resolves', (peer) =>
      codeOf(peer.flush()),
    ),
    overwriting('an abandoned put lands before what follows a later fence', (peer) => peer.fence()),
    {
      name: 'an abandoned send arrives whole or not at all, and its receive takes the next',
      core: MIXED,
      async origin(side) {
        const { peer } = side;
        for (const shape of side.each([BUFFER, ...regions(side.kinds)])) {
          for (const delay of DELAYS) {
            const patch = await side.place(shape, seeded(1, SIZE));
            await side.meet();
            const aborted = await abortAfter(delay, (signal) => peer.send(patch.data, { signal }));
            await patch.scribble();
            await peer.send(Uint8Array.of(Number(aborted)));
            assert.equal(await codeOf(peer.flush()), aborted ? 'HAWSER_ABORTED' : undefined);
          }
        }
      },
      async target({ peer, kinds, meet }) {
        for (let left = (1 + kinds.length) * DELAYS.length; left > 0; left--) {
          const [{ data }] = await Promise.all([peer.receive(), meet()]);
          if (data.length === 1 && data[0] === 1) continue;
          sameBytes(data, seeded(1, SIZE), 'the message');
          await peer.receive();
        }
      },
    },
    {
      name: 'a receive that is aborted amid its fetch leaves the message queued',
      core: MIXED,
      async origin(side) {
        for (const shape of side.each([BUFFER, ...regions(side.kinds)])) {
          const { data } = await side.place(shape, seeded(1, SIZE));
          for (const delay of DELAYS) {
            await Promise.all([
              side.peer.send(data),
              side.peer.send(Uint8Array.of(delay), { tag: 1 }),
            ]);
          }
        }
      },
      async target(side) {
        const { peer } = side;
        for (const shape of side.each([BUFFER, ...regions(side.kinds)])) {
          const patch = await side.place(shape, seeded(0, SIZE));
          for (const delay of DELAYS) {
            await peer.receive({ tag: 1 });
            const into = patch.data;
            const aborted = await abortAfter(delay, (signal) => peer.receive({ into, signal }));
            if (!aborted) await patch.holds(seeded(1, SIZE), 'the message');
            await patch.fill(seeded(0, SIZE));
            if (aborted) sameBytes((await peer.receive()).data, seeded(1, SIZE), 'the message');
            await patch.holds(seeded(0, SIZE), 'the target, after its receive');
          }
        }
      },
    },
  ],
);
