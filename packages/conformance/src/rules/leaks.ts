import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { regions } from '../bytes/shapes.js';
import { type Holdings, holdings } from '../harness/holdings.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';

const SIZE = 100_000;
/** Rounds that are not counted, in which pools fill, threads start and code is compiled. */
const WARM_ROUNDS = 2;
const ROUNDS = 8;
const SETTLING_MS = 3000;

/**
 * A leak grows with every round. Allow one less, in case the baseline was taken during a release.
 */
function growth(before: Holdings): string[] {
  return Object.entries(holdings())
    .map(([what, count]) => [what, count - before[what]!] as const)
    .filter(([, more]) => more >= ROUNDS - 1)
    .map(([what, more]) => `${more} ${what}`);
}

async function leavesNothing(side: Side, round: () => Promise<void>): Promise<void> {
  const repeat = async (count: number): Promise<void> => {
    for (let i = 0; i < count; i++) await round().then(side.meet);
  };
  await repeat(WARM_ROUNDS);
  await sleep(20);
  const before = holdings();
  await repeat(ROUNDS);
  const deadline = performance.now() + SETTLING_MS;
  let leaked = growth(before);
  for (; leaked.length > 0 && performance.now() < deadline; leaked = growth(before)) {
    await sleep(50);
  }
  assert.ok(leaked.length === 0, `${ROUNDS} connections leaked ${leaked.join(', ')}`);
}

export const leaks = withPromise('What a peer or a key held is given back when it ends.', [
  {
    name: 'peers and keys that come and go leave nothing behind',
    origin: (side) =>
      leavesNothing(side, async () => {
        const peer = await side.rejoin();
        for (const shape of regions(side.kinds)) {
          side.begin(JSON.stringify(shape));
          const remote = await peer.attach((await peer.receive()).data.toString());
          const back = new Uint8Array(SIZE);
          await remote.put(seeded(1, SIZE));
          await peer.flush();
          await remote.get(back);
          sameBytes(back, seeded(1, SIZE), 'what was read');
          await remote.detach();
          await peer.send(back);
        }
        await peer.closed;
      }),
    target: (side) =>
      leavesNothing(side, async () => {
        const peer = await side.rejoin();
        for (const memory of side.kinds) {
          const region = side.context.allocate(SIZE, { memory });
          await peer.send(Buffer.from(region.export()));
          await peer.receive();
          await region.free();
        }
        await peer.close();
      }),
  },
]);
