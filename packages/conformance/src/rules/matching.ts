import assert from 'node:assert/strict';
import { failsWith, sameBytes, staysPending } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, LIST, pairs, regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import { LONG, MIXED, nth, receiveNth, sendSeries } from './series.js';

const COUNT = 42;
const TAGS = [0, 0xffff_ffff, 0x8000_0000, 7];
const SIZES = [40, 9000, LONG];
const indices = Array.from({ length: COUNT }, (_, i) => i);

export const matching = withPromise(
  'Messages to one peer are matched once each, in the order sent.',
  [
    {
      name: 'receives that wait are matched in order, whatever the protocols',
      core: MIXED,
      async origin(side) {
        await side.meet();
        await Promise.all(await sendSeries(side, COUNT));
      },
      async target({ peer, meet }) {
        await Promise.all([...indices.map((i) => receiveNth(peer, i)), meet()]);
      },
    },
    {
      name: 'a tag picks its own messages from the queue, oldest first',
      core: MIXED,
      async origin(side) {
        const sends = await sendSeries(side, COUNT, (i) => TAGS[i % TAGS.length]!);
        await side.peer.flush();
        await Promise.all([...sends, side.meet()]);
      },
      async target({ peer, meet }) {
        await meet();
        for (const [first, tag] of [...TAGS.entries()].reverse()) {
          for (let i = first; i < COUNT; i += TAGS.length) await receiveNth(peer, i, tag);
        }
        await failsWith('HAWSER_TIMEOUT', peer.receive({ timeout: 10 }));
      },
    },
    {
      name: "messages cross in both directions at once, and reach the context's receive",
      core: MIXED,
      async origin(side) {
        const sends = await sendSeries(side, COUNT);
        for (const i of indices) await receiveNth(side.peer, i);
        await Promise.all(sends);
      },
      async target(side) {
        const sends = await sendSeries(side, COUNT);
        for (const i of indices) {
          const { peer, data } = await side.context.receive();
          assert.equal(peer, side.peer);
          sameBytes(data, nth(i), `message ${i}`);
        }
        await Promise.all(sends);
      },
    },
    {
      name: 'a message that does not fit writes nothing and stays queued',
      core: MIXED,
      async origin(side) {
        for (const [, size] of pairs([BUFFER, LIST, ...regions(side.kinds)], SIZES)) {
          await side.peer.send(seeded(size, size));
        }
      },
      async target(side) {
        for (const [shape, size] of side.each(
          pairs([BUFFER, LIST, ...regions(side.kinds)], SIZES),
        )) {
          const patch = await side.place(shape, seeded(0, size - 1));
          await failsWith('HAWSER_TRUNCATED', side.peer.receive({ into: patch.data }));
          sameBytes((await side.peer.receive()).data, seeded(size, size), 'the message');
          await patch.holds(seeded(0, size - 1), 'the short target');
        }
      },
    },
    {
      name: 'a synchronous send, like a long one, settles only once it is matched',
      core: MIXED,
      async origin({ peer, meet }) {
        for (const size of [0, ...SIZES]) {
          const sent = peer.send(seeded(size, size), { synchronous: size !== LONG });
          await peer.flush();
          await staysPending(sent, `a send of ${size} bytes`);
          await meet();
          await sent;
        }
      },
      async target({ peer, meet }) {
        for (const size of [0, ...SIZES]) {
          await meet();
          sameBytes((await peer.receive()).data, seeded(size, size), 'the message');
        }
      },
    },
    {
      name: 'discard drops what is queued under one tag, and nothing later',
      core: MIXED,
      async origin(side) {
        const sends = await sendSeries(side, COUNT, (i) => i % 2);
        await side.peer.flush();
        await Promise.all([...sends, side.meet()]);
        await side.peer.send(nth(2), { tag: 0 });
      },
      async target({ peer, meet }) {
        await meet();
        for (let i = 1; i < COUNT; i += 2) await receiveNth(peer, i, 1);
        assert.equal(peer.discard(0), COUNT / 2);
        await receiveNth(peer, 2);
      },
    },
  ],
);
