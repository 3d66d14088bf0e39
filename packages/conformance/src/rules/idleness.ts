import assert from 'node:assert/strict';
import { createHook } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Peer } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';
import { MIXED, nth, receiveNth } from './series.js';

const PEERS = 12;
const IDLE_MS = 200;
const SIZE = 100_000;

async function connectMany(side: Side): Promise<Peer[]> {
  const peers: Peer[] = [];
  while (peers.length < PEERS) peers.push(await side.rejoin().finally(side.meet));
  return peers;
}

/** Counts the callbacks that the event loop runs in `IDLE_MS`. A few are this function's own. */
async function callbacks(): Promise<number> {
  let count = 0;
  const hook = createHook({ before: () => count++ }).enable();
  await sleep(IDLE_MS);
  hook.disable();
  return count;
}

/** A provider may keep a timer of its own, but not one for each peer. */
async function causesNoWork(side: Side): Promise<void> {
  const few = await callbacks();
  const peers = await connectMany(side);
  const waiting = Promise.all(peers.map((peer) => peer.receive()));
  let many = Infinity;
  const limit = 2 * few + PEERS;
  for (let tries = 0; many >= limit && tries < 10; tries++) many = await callbacks();
  assert.ok(many < limit, `${PEERS} idle peers caused ${many} callbacks, and one caused ${few}`);
  await side.meet();
  await Promise.all([waiting, ...peers.map((peer) => peer.send(new Uint8Array(0)))]);
}

export const idleness = withPromise(
  'An idle peer costs no work, and is served as soon as it acts.',
  [
    { name: 'idle peers cause no work', origin: causesNoWork, target: causesNoWork },
    {
      name: 'peers that were idle are served a message, a put, a get and a close',
      core: MIXED,
      async origin(side) {
        const peers = await connectMany(side);
        const key = await side.meet<string>();
        const remotes = await Promise.all(peers.map((peer) => peer.attach(key)));
        // Meanwhile one peer keeps both sides polling.
        for (const end = performance.now() + IDLE_MS; performance.now() < end;) {
          await side.peer.send(new Uint8Array(0), { synchronous: true });
        }
        for (const [i, peer] of peers.entries()) {
          const back = new Uint8Array(SIZE);
          if (i % 2 === 0) await peer.send(nth(i));
          await remotes[i]!.put(seeded(i, SIZE));
          await peer.flush();
          await remotes[i]!.get(back);
          sameBytes(back, seeded(i, SIZE), `what peer ${i} read`);
          await peer.close();
        }
      },
      async target(side) {
        const peers = await connectMany(side);
        side.peer.onMessage(0, () => undefined);
        const served = peers.map(async (peer, i) => {
          if (i % 2 === 0) await receiveNth(peer, i);
          assert.equal(await peer.closed, undefined);
        });
        await Promise.all([...served, side.meet(side.context.allocate(SIZE).export())]);
      },
    },
  ],
);
