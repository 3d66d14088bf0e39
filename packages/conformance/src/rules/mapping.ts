import assert from 'node:assert/strict';
import { codeOf, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, REGION } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import { unlessMapped } from './routes.js';

const SIZE = 10_001;

export const mapping = withPromise(
  "A mapping is the owner's own memory, within its key's rights.",
  [
    {
      name: 'map gives the same memory or refuses, and never a copy',
      async origin(side) {
        const promised = unlessMapped(side.peer.explain()) === undefined;
        for (const { form, kind } of side.each(exportable(side.kinds))) {
          const mapped = (await side.take()).map();
          const code = await codeOf(mapped);
          await side.meet(code === undefined);
          if (code !== undefined) {
            assert.equal(code, 'HAWSER_UNSUPPORTED');
            assert.ok(!promised || kind !== 'host' || form === 'registered', 'map was refused');
            continue;
          }
          const [region, seen] = [await mapped, new Uint8Array(SIZE)];
          await side.meet();
          await region.read(seen);
          sameBytes(seen, seeded(1, SIZE), 'the mapping');
          await region.write(seeded(2, SIZE));
          await side.meet();
          await region.free();
        }
      },
      async target(side) {
        for (const shape of side.each(exportable(side.kinds))) {
          const { patch } = await side.offer(shape, seeded(0, SIZE));
          if (!(await side.meet<boolean>())) continue;
          await patch.fill(seeded(1, SIZE));
          await side.meet();
          await side.meet();
          await patch.holds(seeded(2, SIZE), 'the region');
        }
      },
    },
    {
      name: 'stores to a mapping stay private under a read-only or revoked key',
      skipReason: unlessMapped,
      async origin(side) {
        const maps = [await (await side.take()).map(), await (await side.take()).map()];
        await side.meet();
        await side.meet();
        for (const { bytes } of maps) {
          sameBytes(bytes, seeded(0, SIZE), 'the mapping');
          bytes.fill(1);
        }
        await side.meet();
      },
      async target(side) {
        const readOnly = await side.offer(REGION, seeded(0, SIZE), 'read');
        const revoked = await side.offer(REGION, seeded(0, SIZE));
        await side.meet();
        await revoked.region.revoke(revoked.key);
        await side.meet();
        await side.meet();
        await readOnly.patch.holds(seeded(0, SIZE), 'the read-only region');
        await revoked.patch.holds(seeded(0, SIZE), 'the revoked region');
      },
    },
    {
      name: 'a revoke holds against a mapping whose peer has closed',
      skipReason: unlessMapped,
      async origin(side) {
        const { bytes } = await (await side.take()).map();
        await side.peer.close();
        await side.meet();
        await side.meet();
        sameBytes(bytes, seeded(0, SIZE), 'the mapping');
        bytes.fill(1);
        await side.meet();
      },
      async target(side) {
        const { patch, region, key } = await side.offer(REGION, seeded(0, SIZE));
        await side.meet();
        await region.revoke(key);
        await side.meet();
        await side.meet();
        await patch.holds(seeded(0, SIZE), 'the revoked region');
      },
    },
    {
      name: 'a mapping keeps its bytes after its owner frees the region and allocates again',
      skipReason: unlessMapped,
      async origin(side) {
        const mapped = await (await side.take()).map();
        await side.meet();
        const fresh = await (await side.take()).map();
        sameBytes(mapped.bytes, seeded(0, SIZE), 'the old mapping');
        sameBytes(fresh.bytes, seeded(1, SIZE), 'the new mapping');
      },
      async target(side) {
        const { region } = await side.offer(REGION, seeded(0, SIZE));
        await side.meet();
        const { bytes } = region;
        await region.free();
        assert.equal(bytes.length, 0);
        await side.offer(REGION, seeded(1, SIZE));
      },
    },
  ],
);
