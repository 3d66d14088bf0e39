import assert from 'node:assert/strict';
import { failsWith, briefPause, sameBytes, staysPending } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, REGION } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';

const WINDOW = 16 << 10;
const SIZE = 200;
const COUNT = 1500;
const indices = Array.from({ length: COUNT }, (_, i) => i);

function flood({ peer }: Side): Promise<void>[] {
  return indices.map((i) => peer.send(seeded(i, SIZE)));
}

async function drain({ peer }: Side): Promise<void> {
  for (const i of indices) sameBytes((await peer.receive()).data, seeded(i, SIZE), `message ${i}`);
}

export const pressure = withPromise(
  'Any number of operations may be issued without awaiting, and what is buffered stays bounded.',
  [
    {
      name: 'a slow receiver holds the sender back, but not its puts, and loses nothing',
      core: { messageWindow: WINDOW },
      async origin(side) {
        const remote = await side.take();
        let settled = 0;
        const sent = Promise.all(flood(side).map((send) => send.then(() => settled++)));
        await staysPending(sent, 'a flood of sends');
        await remote.put(seeded(1, 4 * WINDOW));
        assert.equal(await remote.fetchAdd(4 * WINDOW, 0), 0);
        assert.ok(settled * SIZE <= WINDOW, `${settled} sends settled with nothing received`);
        await side.meet();
        await sent;
        await side.peer.flush();
        await side.meet();
      },
      async target(side) {
        const expected = new Uint8Array(4 * WINDOW + 4);
        const { patch } = await side.offer(REGION, expected);
        await side.meet();
        await drain(side);
        await side.meet();
        expected.set(seeded(1, 4 * WINDOW));
        await patch.holds(expected, 'the region');
      },
    },
    {
      name: 'a receive that a full window keeps waiting says so',
      core: { messageWindow: WINDOW },
      async origin(side) {
        await Promise.all([...flood(side), side.peer.send(seeded(1, 8), { tag: 1 })]);
      },
      async target(side) {
        await failsWith('HAWSER_NO_RESOURCE', side.peer.receive({ tag: 1 }));
        await drain(side);
        sameBytes((await side.peer.receive({ tag: 1 })).data, seeded(1, 8), 'the last message');
      },
    },
    {
      name: 'messages wait for a peer whose thread is busy',
      async origin({ peer, meet }) {
        await meet();
        await Promise.all(indices.map((i) => peer.send(seeded(i, 4001))));
      },
      async target({ peer, meet }) {
        await meet();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
        const kept: Buffer[] = [];
        while (kept.length < COUNT) kept.push((await peer.receive()).data);
        await briefPause();
        for (const [i, data] of kept.entries()) sameBytes(data, seeded(i, 4001), `message ${i}`);
      },
    },
    {
      name: 'a flush covers any number of puts whose promises were dropped',
      async origin(side) {
        const bytes = seeded(1, COUNT * 9);
        for (const { kind } of side.each(exportable(side.kinds))) {
          const remote = await side.take();
          for (const i of indices) void remote.put(bytes.subarray(9 * i, 9 * i + 9), 9 * i);
          await side.peer.flush();
          await side.meet();
          const back = new Uint8Array(bytes.length);
          await Promise.all(indices.map((i) => remote.get(back.subarray(9 * i, 9 * i + 9), 9 * i)));
          sameBytes(back, bytes, `what was read from ${kind} memory`);
        }
      },
      async target(side) {
        for (const shape of side.each(exportable(side.kinds))) {
          const { patch } = await side.offer(shape, seeded(0, COUNT * 9));
          await side.meet();
          await patch.holds(seeded(1, COUNT * 9), 'the region');
        }
      },
    },
  ],
);
