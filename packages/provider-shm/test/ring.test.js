import { randomBytes } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { maxPacketBytes, RingReader, RingWriter } from '../dist/ring.js';

const SIZE = 4096;
const FIRST_HEADER = 32;
const noise = Buffer.from(Array.from({ length: SIZE }, (_, i) => 255 - (i % 251)));

function ring() {
  const bytes = new Uint8Array(SIZE);
  const rig = { words: new Int32Array(bytes.buffer), delivered: [], wakes: 0 };
  rig.writer = new RingWriter(bytes);
  rig.reader = new RingReader(bytes, {
    deliver: (type, word, from, at, length) =>
      rig.delivered.push([type, word, Buffer.from(from.subarray(at, at + length))]),
    wake: () => rig.wakes++,
  });
  return rig;
}

const most = maxPacketBytes(SIZE);
const steps = fc.record({
  type: fc.integer({ min: 1, max: 254 }),
  word: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  size: fc.oneof(fc.nat(17), fc.nat(most), fc.constant(most)),
  prefixBytes: fc.nat(24),
  then: fc.constantFrom('nothing', 'nothing', 'nothing', 'nothing', 'readIf', 'read'),
});

test('packets come out as they went in, and a blocked writer is woken and finds room', (t) => {
  let refusals = 0;
  const property = fc.property(fc.array(steps, { maxLength: 300, size: 'max' }), (list) => {
    const rig = ring();
    const { writer, reader, delivered } = rig;
    const sent = [];
    for (const { type, word, size, prefixBytes, then } of list) {
      const bytes = noise.subarray(type, type + size);
      const prefix = prefixBytes > 0 ? bytes.subarray(0, prefixBytes) : undefined;
      const write = () => writer.write(type, word, bytes.subarray(prefixBytes), prefix);
      if (!write()) {
        refusals++;
        const { wakes } = rig;
        while (reader.read());
        if (rig.wakes === wakes || !write()) return false;
      }
      sent.push([type, word, bytes]);
      const [nextType, nextWord] = sent[delivered.length];
      if (then === 'read') reader.read();
      if (then !== 'readIf') continue;
      if (reader.readIf(nextType, (nextWord + 1) >>> 0) !== 'other') return false;
      if (reader.readIf((nextType % 254) + 1, undefined) !== 'other') return false;
      if (reader.readIf(nextType, nextWord) !== 'delivered') return false;
    }
    while (reader.read());
    t.deepEqual(delivered, sent);
    return reader.readIf(1, undefined) === 'nothing';
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  t.true(refusals > 0);
});

test('a header or a position that lies outside the ring is a protocol error', (t) => {
  const { words, reader, writer, delivered } = ring();
  words[FIRST_HEADER] = (SIZE << 8) | 1;
  t.is(reader.readIf(1, undefined), 'other');
  t.throws(() => reader.read(), { code: 'HAWSER_PROTOCOL' });
  t.deepEqual(delivered, []);
  for (const position of [-8, SIZE]) {
    words[0] = position;
    t.throws(() => writer.hasRoom(8), { code: 'HAWSER_PROTOCOL' });
  }
});

test('a ring that only wraps does not hold its reader', (t) => {
  const { words, reader } = ring();
  words[FIRST_HEADER] = 0xff;
  t.is(reader.readIf(1, undefined), 'other');
  t.true(reader.read());
});

test('short packets that are read in time leave the second half of the ring untouched', (t) => {
  const { words, writer, reader, delivered } = ring();
  for (let i = 0; i < 1000; i++) {
    writer.write(1, i, noise.subarray(0, 40));
    reader.read();
  }
  t.is(delivered.length, 1000);
  t.true(words.subarray(words.length / 2).every((word) => word === 0));
});

test('short packets that are not read fill the whole ring', (t) => {
  const { writer } = ring();
  let bytes = 0;
  while (writer.write(1, 0, noise.subarray(0, 40))) bytes += 48;
  t.true(bytes > 0.95 * SIZE);
});

test('long packets come out whole, whichever stores wrote them', (t) => {
  const bytes = new Uint8Array(1 << 20);
  const source = randomBytes(300_000);
  let expected;
  let intact = 0;
  const writer = new RingWriter(bytes);
  const reader = new RingReader(bytes, {
    deliver: (type, word, from, at, length) =>
      (intact += Number(expected.equals(from.subarray(at, at + length)))),
    wake() {},
  });
  // The second run of copies always streams, and these make ten runs.
  for (let i = 0; i < 100; i++) {
    expected = source.subarray(i, 200_000 + 3 * i);
    writer.write(1, 0, expected.subarray(i % 25), expected.subarray(0, i % 25));
    while (reader.read());
  }
  t.is(intact, 100);
});
