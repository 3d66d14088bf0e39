import { setTimeout as sleep } from 'node:timers/promises';
import type { Peer, RemoteRegion } from '@hawser/core';
import { codeOf, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { REGION } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import { MIXED } from './series.js';

const SIZE = 1 << 20;
/**
 * Core acts on an endpoint's failure only after it has waited to see whether the peer is closing.
 */
const FAILURE_DELAY_MS = 300;

async function roundTrip(peer: Peer, remote: RemoteRegion, seed: number): Promise<void> {
  const back = new Uint8Array(SIZE);
  await remote.put(seeded(seed, SIZE));
  await peer.flush();
  await Promise.all([remote.get(back), peer.send(seeded(seed, SIZE))]);
  sameBytes(back, seeded(seed, SIZE), 'what was read');
}

export const isolation = withPromise("One connection's failure is its own.", [
  {
    name: 'a connection that is broken off amid transfers costs another nothing',
    core: MIXED,
    async origin(side) {
      const { peer } = side;
      const [remote, doomed] = [await side.take(), await side.rejoin()];
      const other = await doomed.attach(await side.meet<string>());
      const lost = [other.put(seeded(9, SIZE)), other.get(new Uint8Array(SIZE))];
      const broken = [...lost, doomed.send(seeded(9, SIZE)), doomed.close({ timeout: 0 })];
      await Promise.all([roundTrip(peer, remote, 1), ...broken.map(codeOf), doomed.closed]);
      await codeOf(doomed.flush());
      await side.meet();
      await sleep(FAILURE_DELAY_MS);
      await roundTrip(peer, remote, 2);
    },
    async target(side) {
      const { peer } = side;
      await side.offer(REGION, seeded(0, SIZE));
      const doomed = await side.rejoin();
      await side.offer(REGION, seeded(0, SIZE));
      sameBytes((await peer.receive()).data, seeded(1, SIZE), 'the first message');
      await doomed.closed;
      await side.meet();
      sameBytes((await peer.receive()).data, seeded(2, SIZE), 'the second message');
    },
  },
]);
