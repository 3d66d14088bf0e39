import test from 'ava';
import fc from 'fast-check';
import { chunksOf } from '../dist/chunks.js';
import { nearest } from '../dist/nearest.js';
import { Notices } from '../dist/notices.js';
import { Head, HEAD_BYTES, Own } from '../dist/packets.js';
import { Sequencer } from '../dist/sequencer.js';

const seeded = { seed: 5, numRuns: 200 };

test('chunks move exactly the bytes of their plan, and none is too long', (t) => {
  const table = fc.option(fc.array(fc.nat(6), { minLength: 5, maxLength: 5 }), { nil: undefined });
  const range = (length, each) => Array.from({ length }, (_, i) => each(i));
  const property = fc.property(
    fc.integer({ min: 1, max: 5 }),
    fc.integer({ min: 1, max: 9 }),
    table,
    table,
    fc.integer({ min: 1, max: 20 }),
    (count, pieceBytes, targetPages, sourcePages, most) => {
      const plan = {
        count,
        pieceBytes,
        targetOffset: 3,
        sourceOffset: 7,
        targetPages,
        sourcePages,
      };
      const chunks = [...chunksOf(plan, 2, most)];
      const start = (pages, i) => (pages?.[i] ?? i) * pieceBytes;
      t.deepEqual(
        chunks.flatMap((each) =>
          range(each.byteLength, (i) => [each.targetOffset + i, each.sourceOffset + i]),
        ),
        range(count, (n) =>
          range(pieceBytes, (i) => [3 + start(targetPages, n) + i, 7 + start(sourcePages, n) + i]),
        ).flat(),
      );
      t.true(chunks.every(({ byteLength }) => byteLength <= most));
    },
  );
  fc.assert(property, seeded);
});

test('the nearest NICs are chosen, and turns spread over those that are equally near', (t) => {
  const nics = ['a 1', 'a 2', 'b 3', 'b 4'].map((name) => ({
    name,
    path: ['root', ...name.split(' ')],
  }));
  const names = (...args) =>
    nearest(nics, ...args)
      .map(({ name }) => name.at(-1))
      .join('');
  t.is(names(['root', 'b', 'gpu'], 4, 0), '34');
  t.is(names(['root', 'a', '2'], 4, 9), '2');
  t.deepEqual(
    [0, 1].map((turn) => names([], 2, turn)),
    ['12', '34'],
  );
  t.deepEqual(
    [0, 1, 2, 3].map((turn) => names([], 4, turn)[0]),
    ['1', '2', '3', '4'],
  );
});

function packet(sequence) {
  const bytes = Buffer.alloc(HEAD_BYTES);
  bytes.writeInt32LE(sequence, Head.sequence);
  return bytes;
}

test('packets are delivered in order however they come, from a buffer that is then reused', (t) => {
  const all = Array.from({ length: 12 }, (_, i) => i);
  const property = fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (order) => {
    const delivered = [];
    const sequencer = new Sequencer((bytes, at) =>
      delivered.push(bytes.readInt32LE(at + Head.sequence)),
    );
    const reused = packet(0);
    for (const sequence of order) sequencer.take(reused.fill(packet(sequence)), 0, HEAD_BYTES);
    t.deepEqual(delivered, all);
  });
  fc.assert(property, seeded);
});

test('a packet that comes twice is delivered once, and the gaps are known', (t) => {
  const delivered = [];
  const sequencer = new Sequencer((bytes, at) =>
    delivered.push(bytes.readInt32LE(at + Head.sequence)),
  );
  const take = (...numbers) => numbers.forEach((n) => sequencer.take(packet(n), 0, HEAD_BYTES));
  take(0, 0, 2, 2, 4);
  t.deepEqual(sequencer.missingBefore(6, 10), [1, 3, 5]);
  t.deepEqual(sequencer.missingBefore(2 ** 30, 2), [1, 3]);
  take(1, 2, 3, 1);
  t.deepEqual(delivered, [0, 1, 2, 3, 4]);
});

test('a peer that never answers gets few notices, and one more covers the rest once it does', (t) => {
  const sent = [];
  const notices = new Notices((word) => sent.push(word) > 0);
  for (let i = 0; i < 1000; i++) notices.owe();
  t.deepEqual(sent, Array(8).fill(Own.written));
  t.false(notices.spend());
  notices.onCredit();
  t.is(sent.length, 9);
});
