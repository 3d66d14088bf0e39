import { failsWith, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';

const SIZE = 4096;
const notify = { tag: 1 };

async function stayUntouched(side: Side, access?: 'read'): Promise<void> {
  for (const shape of side.each(exportable(side.kinds))) {
    const { patch } = await side.offer(shape, seeded(0, SIZE), access);
    await side.meet();
    await patch.holds(seeded(0, SIZE), 'the region');
  }
  await failsWith('HAWSER_TIMEOUT', side.peer.receive({ timeout: 10 }));
}

export const access = withPromise('What a key does not allow is refused before any byte moves.', [
  {
    name: 'a read-only key serves gets, and refuses puts and atomics',
    async origin(side) {
      for (const { kind } of side.each(exportable(side.kinds))) {
        const remote = await side.take();
        const [bytes, page] = [seeded(1, SIZE), Uint32Array.of(0)];
        await failsWith(
          'HAWSER_ACCESS_DENIED',
          remote.put(bytes.subarray(0, 8)),
          remote.put(bytes, 0, { notify }),
          remote.putPages(bytes, { pageBytes: 64, from: page, to: page }),
          remote.putRanges(bytes, { from: [0], to: [0], lengths: [1] }),
          remote.fetchAdd(0, 1),
          remote.swap(8, 1n),
        );
        await remote.get(bytes);
        sameBytes(bytes, seeded(0, SIZE), `what was read from ${kind} memory`);
        await side.peer.flush();
        await side.meet();
      }
    },
    target: (side) => stayUntouched(side, 'read'),
  },
  {
    name: 'an operation that reaches past the end moves nothing, and sends no notice',
    async origin(side) {
      for (const { kind } of side.each(exportable(side.kinds))) {
        const remote = await side.take();
        const bytes = seeded(1, SIZE);
        const pages = {
          pageBytes: 64,
          from: Uint32Array.of(0, 1),
          to: Uint32Array.of(0, SIZE / 64),
        };
        const ranges = { from: [0, 8], to: [0, SIZE - 7], lengths: [8, 8] };
        await failsWith(
          'HAWSER_OUT_OF_RANGE',
          remote.put(bytes, 1, { notify }),
          remote.put(bytes.subarray(0, 1), SIZE),
          remote.put(bytes.subarray(0, 8), 2 ** 32),
          remote.get(bytes, 1),
          remote.putPages(bytes, pages),
          remote.getPages(bytes, pages),
          remote.putRanges(bytes, ranges),
          remote.getRanges(bytes, ranges),
          remote.fetchAdd(SIZE, 1),
        );
        sameBytes(bytes, seeded(1, SIZE), `the target of a get from ${kind} memory`);
        await side.peer.flush();
        await side.meet();
      }
    },
    target: stayUntouched,
  },
]);
