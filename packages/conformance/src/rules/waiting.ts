import assert from 'node:assert/strict';
import { staysPending } from '../bytes/assertions.js';
import { exportable } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';

export const waiting = withPromise('Puts and atomics wake a waitUntil.', [
  {
    name: 'a sleeping waitUntil is woken by a put and by an atomic, with no flush',
    async origin(side) {
      for (const shape of exportable(side.kinds)) {
        side.begin(JSON.stringify(shape));
        const remote = await side.take();
        await side.meet();
        await remote.put(Int32Array.of(-7), 4);
        await side.meet();
        await remote.fetchAdd(8, 1n << 40n);
      }
    },
    async target(side) {
      for (const shape of side.each(exportable(side.kinds))) {
        const { region } = await side.offer(shape, new Uint8Array(16));
        const [small, large] = [region.waitUntil(4, '<', 0), region.waitUntil(8, '!=', 0n)];
        await staysPending(Promise.race([small, large]), 'a wait');
        await side.meet();
        assert.equal(await small, -7);
        await staysPending(large, 'a wait for another word');
        await side.meet();
        assert.equal(await large, 1n << 40n);
      }
    },
  },
]);
