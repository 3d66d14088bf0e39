import assert from 'node:assert/strict';
import { codeOf, failsWith, briefPause, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, REGION, regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import { LONG, MIXED } from './series.js';

const LARGE = 6 << 20;

/** Aborts an operation just after it has started. It may have finished by then. */
async function interrupt(
  start: (signal: AbortSignal) => Promise<void>,
): Promise<string | undefined> {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const code = await codeOf(start(controller.signal));
  assert.ok(code === undefined || code === 'HAWSER_ABORTED', `it failed with ${String(code)}`);
  return code;
}

/** Lets promise callbacks run, but no I/O, and then blocks the thread. */
async function blockOnceStarted(milliseconds: number): Promise<void> {
  for (let i = 0; i < 20; i++) await Promise.resolve();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

export const cancellation = withPromise(
  'An abort or timeout cancels what has not started, and what has started drains before the promise settles.',
  [
    {
      name: 'a signal that is already aborted moves nothing, and the next flush says so',
      async origin(side) {
        const remote = await side.take();
        const [bytes, options] = [seeded(1, 64), { signal: AbortSignal.abort() }];
        await failsWith(
          'HAWSER_ABORTED',
          remote.put(bytes, 0, options),
          remote.get(bytes, 0, options),
          remote.fetchAdd(0, 1, options),
          side.peer.send(bytes, options),
        );
        sameBytes(bytes, seeded(1, 64), 'the target');
        await failsWith('HAWSER_ABORTED', side.peer.flush());
        await side.peer.send(bytes, { tag: 2 });
      },
      async target(side) {
        const { patch } = await side.offer(REGION, seeded(0, 64));
        assert.equal((await side.peer.receive()).tag, 2);
        await patch.holds(seeded(0, 64), 'the region');
      },
    },
    {
      name: 'a wait that is aborted or times out takes no later message',
      async origin({ peer, meet }) {
        await meet();
        await peer.send(seeded(1, 64));
      },
      async target(side) {
        const { peer, context } = side;
        const patch = await side.place(BUFFER, seeded(0, 64));
        const region = context.allocate(8);
        const controller = new AbortController();
        const waits = (options: object) => [
          peer.receive({ into: patch.data, ...options }),
          context.receive(options),
          region.waitUntil(0, '==', 1, options),
        ];
        const aborted = failsWith('HAWSER_ABORTED', ...waits({ signal: controller.signal }));
        await failsWith('HAWSER_TIMEOUT', ...waits({ timeout: 10 }));
        controller.abort();
        await Promise.all([aborted, side.meet()]);
        sameBytes((await peer.receive()).data, seeded(1, 64), 'the message');
        await patch.holds(seeded(0, 64), 'the abandoned target');
      },
    },
    {
      name: 'a send that times out unmatched is withdrawn',
      core: MIXED,
      async origin(side) {
        for (const shape of side.each([BUFFER, ...regions(side.kinds)])) {
          const { data } = await side.place(shape, seeded(1, LONG));
          await failsWith('HAWSER_TIMEOUT', side.peer.send(data, { timeout: 20 }));
        }
        await failsWith(
          'HAWSER_TIMEOUT',
          side.peer.send(seeded(1, 8), { synchronous: true, timeout: 20 }),
        );
        await failsWith('HAWSER_TIMEOUT', side.peer.flush());
        await side.meet();
        await side.peer.send(seeded(2, LONG));
      },
      async target({ peer, meet }) {
        await meet();
        sameBytes((await peer.receive()).data, seeded(2, LONG), 'the next message');
      },
    },
    {
      name: 'a message whose sender gives the peer up is never received with later bytes',
      core: MIXED,
      async origin(side) {
        const { peer } = side;
        const patch = await side.place(regions(side.kinds).at(-1)!, seeded(1, LARGE));
        await peer.send(patch.data);
        const sent = codeOf(peer.send(patch.data));
        await peer.flush();
        await side.meet();
        await codeOf(peer.close({ timeout: 0 }));
        await sent;
        await patch.scribble();
      },
      async target(side) {
        const { peer } = side;
        const patch = await side.place(REGION, seeded(0, LARGE));
        await peer.receive({ into: patch.data });
        await side.meet();
        const receiving = codeOf(peer.receive({ into: patch.data }));
        await blockOnceStarted(40);
        if ((await receiving) === undefined) await patch.holds(seeded(1, LARGE), 'the message');
      },
    },
    {
      name: 'a transfer that is aborted midway has let go of its buffer when it settles',
      async origin(side) {
        for (const shape of side.each([BUFFER, ...regions(side.kinds)])) {
          const patch = await side.place(shape, seeded(0, LARGE));
          const remote = await side.take();
          await interrupt((signal) => remote.get(patch.data, 0, { signal }));
          await patch.fill(seeded(0, LARGE));
          await briefPause();
          await patch.holds(seeded(0, LARGE), 'the target');
          const code = await interrupt((signal) => remote.put(patch.data, 0, { signal }));
          await patch.scribble();
          assert.equal(await codeOf(side.peer.flush()), code);
          await side.meet();
        }
      },
      async target(side) {
        const [before, sent] = [seeded(1, LARGE), seeded(0, LARGE)];
        for (const shape of side.each([REGION, ...regions(side.kinds)])) {
          const { patch } = await side.offer(shape, before);
          await side.meet();
          const found = await patch.read();
          const stray = found.findIndex((byte, i) => byte !== before[i] && byte !== sent[i]);
          assert.equal(stray, -1, `byte ${stray} was read from the source after the put settled`);
        }
      },
    },
  ],
);
