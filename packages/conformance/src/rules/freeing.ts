import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import type { Region } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { REGION } from '../bytes/shapes.js';
import { stalledWrite } from '../bytes/stalled-write.js';
import { collectGarbage } from '../harness/holdings.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';
import { unlessMapped } from './routes.js';

/** More than a socket buffers. */
const SIZE = 2 << 20;
const PART = { start: 4100, end: 14_100 };

/**
 * Gives freed pages the chance to be released, and allocates zeroed regions that would reuse them.
 */
async function allocateOverFreed({ context }: Side): Promise<Region[]> {
  for (let i = 0; i < 2; i++) await turn().then(collectGarbage).then(turn);
  return Array.from({ length: 4 }, () => context.allocate(SIZE));
}

async function freeUnderWrite(side: Side, region: Region): Promise<() => Promise<void>> {
  const finish = await stalledWrite(region.bytes);
  await region.free();
  return async () => {
    const others = await allocateOverFreed(side);
    for (const { bytes } of others) bytes.fill(0xdd);
    sameBytes(await finish(), seeded(1, SIZE), 'what the socket carried');
    await Promise.all(others.map((other) => other.free()));
  };
}

export const freeing = withPromise(
  'Freed memory keeps its pages while anything may still use them.',
  [
    {
      name: "Node's own write finishes with the bytes of a region that is freed under it",
      async origin(side) {
        const region = side.context.allocate(SIZE);
        region.bytes.set(seeded(1, SIZE));
        const check = await freeUnderWrite(side, region);
        await check();
        await side.meet();
      },
      target: (side) => side.meet(),
    },
    {
      name: "Node's own write finishes with the bytes of a mapping that both sides free under it",
      skipReason: unlessMapped,
      async origin(side) {
        const check = await freeUnderWrite(side, await (await side.take()).map());
        await side.meet();
        await side.meet();
        await check();
        await side.meet();
      },
      async target(side) {
        const { patch } = await side.offer(REGION, seeded(1, SIZE));
        await side.meet();
        await patch.free();
        await allocateOverFreed(side);
        await side.meet();
        await side.meet();
      },
    },
    {
      name: 'a region registered on a view keeps working after the first region is freed',
      async origin(side) {
        const remote = await side.take();
        const seen = new Uint8Array(remote.byteLength);
        await remote.get(seen);
        await side.meet();
        await side.meet();
        await remote.get(seen);
        sameBytes(seen, seeded(1, SIZE).subarray(PART.start, PART.end), 'what was read');
        await remote.put(seeded(2, seen.length));
        await side.peer.flush();
        await side.meet();
      },
      async target(side) {
        const first = side.context.allocate(SIZE);
        first.bytes.set(seeded(1, SIZE));
        const registered = side.context.register(first.bytes.subarray(PART.start, PART.end));
        await side.meet(registered.export());
        await side.meet();
        await first.free();
        const others = await allocateOverFreed(side);
        await side.meet();
        await side.meet();
        sameBytes(registered.bytes, seeded(2, registered.byteLength), 'the registered region');
        for (const { bytes } of others) sameBytes(bytes, new Uint8Array(SIZE), 'a later region');
      },
    },
    {
      name: 'stores to what is left of a freed mapping stay private',
      skipReason: unlessMapped,
      async origin(side) {
        const mapped = await (await side.take()).map();
        const registered = side.context.register(mapped.bytes);
        await mapped.free();
        assert.equal(registered.bytes.fill(1).length, SIZE);
        await side.meet();
      },
      async target(side) {
        const { patch } = await side.offer(REGION, seeded(1, SIZE));
        await side.meet();
        await patch.holds(seeded(1, SIZE), "the owner's region");
      },
    },
  ],
);
