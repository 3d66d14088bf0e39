import assert from 'node:assert/strict';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import { kindOf, routeAt, assertRoute } from './routes.js';

const SIZE = 600_000;

export const reporting = withPromise('Nothing falls back in silence.', [
  {
    name: 'operations take the routes that explain gives, and the transport under test is used',
    async origin(side) {
      const { peer, kinds, transport } = side;
      for (const shape of exportable(kinds)) {
        const remote = await side.take();
        const { routes } = peer.explain().regions[0]!;
        const route = (operation: string, local: string, size: number) =>
          routeAt(
            routes.filter((each) => each.operation === operation && each.local === local),
            size,
          );
        for (const near of regions(kinds)) {
          for (const size of [8, SIZE]) {
            side.begin(JSON.stringify({ near, far: shape, size }));
            const { data } = await side.place(near, seeded(1, size));
            await assertRoute(side, route('get', kindOf(near), size), () => remote.get(data));
            await assertRoute(side, route('put', kindOf(near), size), () => remote.put(data));
          }
        }
        await assertRoute(side, route('atomic', 'host', 4), () => remote.fetchAdd(0, 0));
        await remote.detach();
      }
      await peer.flush();
      await peer.send(seeded(1, 8));
      const used = Object.entries(side.context.stats().transports)
        .filter(([, { operations }]) => Object.values(operations).some((count) => count > 0))
        .map(([name]) => name);
      assert.ok(used.includes(transport), `only ${used.join(', ')} was used, and not ${transport}`);
    },
    async target(side) {
      const offers = [];
      for (const shape of exportable(side.kinds))
        offers.push(await side.offer(shape, seeded(0, SIZE)));
      sameBytes((await side.peer.receive()).data, seeded(1, 8), 'the message');
      for (const { patch } of offers)
        await patch.holds(seeded(0, SIZE), 'what was read and put back');
    },
  },
]);
