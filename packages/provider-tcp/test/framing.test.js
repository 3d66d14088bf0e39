import { Writable } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { Buffers } from '../dist/buffers.js';
import { FrameReader } from '../dist/frame-reader.js';
import { FrameWriter } from '../dist/frame-writer.js';
import { MAX_PACKET_BYTES, writeHeader } from '../dist/frame.js';
import { recordingLink } from './rig.js';

const noise = Buffer.from(Array.from({ length: MAX_PACKET_BYTES + 256 }, (_, i) => i % 251));

/** A writer on a stream that, like a socket, reads a stalled chunk only when it gets to it. */
function writerOnStream(buffers = new Buffers()) {
  const rig = { chunks: [], resumes: 0, stalled: false, next: undefined };
  const stream = new Writable({
    write(chunk, _encoding, done) {
      const take = () => {
        rig.chunks.push(Buffer.from(chunk));
        done();
      };
      if (rig.stalled) rig.next = take;
      else take();
    },
  });
  rig.writer = new FrameWriter(stream, buffers, { wrote() {}, resume: () => rig.resumes++ });
  rig.unstall = async () => {
    const { next } = rig;
    Object.assign(rig, { stalled: false, next: undefined });
    next?.();
    await turn();
  };
  return rig;
}

const sizes = fc.oneof(
  fc.nat(20),
  fc.nat(70_000),
  fc.integer({ min: MAX_PACKET_BYTES - 20, max: MAX_PACKET_BYTES }),
);
const packets = fc.record({
  type: fc.integer({ min: 1, max: 254 }),
  word: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  size: sizes,
  prefixBytes: fc.nat(40),
  lent: fc.boolean(),
  stall: fc.boolean(),
});

test('packets survive any mix of sizes, stalls and splits', async (t) => {
  const cuts = fc.array(fc.record({ size: sizes.map((size) => size + 1), foreign: fc.boolean() }), {
    minLength: 1,
  });
  const property = fc.asyncProperty(fc.array(packets), cuts, async (list, reads) => {
    const buffers = new Buffers();
    const rig = writerOnStream(buffers);
    const expected = [];
    for (const { type, word, size, prefixBytes, lent, stall } of list) {
      const bytes = noise.subarray(type, type + size);
      const prefix = Buffer.from(bytes.subarray(0, prefixBytes));
      const payload = Buffer.from(bytes.subarray(prefixBytes));
      rig.stalled ||= stall;
      while (!rig.writer.send(type, word, payload, prefix, lent)) await rig.unstall();
      prefix.fill(0);
      if (!lent) payload.fill(0);
      expected.push({ type, word, bytes });
    }
    await rig.unstall();

    const link = recordingLink();
    const reader = new FrameReader(link, buffers);
    const stream = Buffer.concat(rig.chunks);
    for (let at = 0, i = 0; at < stream.length; i++) {
      const { size, foreign } = i < 500 ? reads[i % reads.length] : { size: 50_000 };
      const space = foreign ? Buffer.alloc(size) : reader.space();
      const count = stream.copy(space, 0, at, at + size);
      reader.read(space, count);
      buffers.scratch.fill(0, 0, count);
      at += count;
    }
    const same = ({ type, word, bytes }, i) =>
      type === expected[i].type && word === expected[i].word && bytes.equals(expected[i].bytes);
    return link.packets.length === expected.length && link.packets.every(same);
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 1, numRuns: 100 }));
});

test('a lone packet is written before send returns', (t) => {
  const { writer, chunks } = writerOnStream();
  writer.send(7, 0x01020304, Buffer.from('hi'));
  t.deepEqual(chunks, [Buffer.from([2, 0, 0, 7, 4, 3, 2, 1, 0x68, 0x69])]);
});

test('a sender that awaits each packet shares writes', async (t) => {
  const { writer, chunks } = writerOnStream();
  await turn();
  for (let i = 0; i < 100; i++) await Promise.resolve(writer.send(1, i, new Uint8Array(8)));
  await turn();
  t.deepEqual(
    chunks.map((chunk) => chunk.length),
    [16, 99 * 16],
  );
});

test('a large lent payload reaches the socket without a copy', (t) => {
  const seen = [];
  const stream = new Writable({ write: (chunk, _, done) => done(void seen.push(chunk.buffer)) });
  const payload = new Uint8Array(100_000);
  new FrameWriter(stream, new Buffers(), { wrote() {} }).send(1, 0, payload, undefined, true);
  t.is(seen.at(-1), payload.buffer);
});

test('a stalled socket refuses packets at a bounded backlog, and resumes once', async (t) => {
  const rig = writerOnStream();
  rig.stalled = true;
  let sent = 0;
  while (sent < 8 << 20 && rig.writer.send(1, 0, new Uint8Array(1016))) sent += 1024;
  t.true(sent < 3 << 20);
  t.is(rig.resumes, 0);
  await rig.unstall();
  t.is(rig.resumes, 1);
  t.is(Buffer.concat(rig.chunks).length, sent);
});

for (const [what, type, length] of [
  ['an over-long length', 1, MAX_PACKET_BYTES + 1],
  ['type 0', 0, 0],
  ['type 255', 255, 0],
]) {
  test(`a frame with ${what} fails the link once, however it is split`, (t) => {
    const stream = new Uint8Array(16);
    writeHeader(stream, 0, type, 0, length);
    writeHeader(stream, 8, 1, 0, 0);
    for (let cut = 0; cut < stream.length; cut++) {
      const link = recordingLink();
      const reader = new FrameReader(link, new Buffers());
      reader.read(stream, cut);
      reader.read(stream.subarray(cut), stream.length - cut);
      t.deepEqual(
        link.failures.map((error) => error.code),
        ['HAWSER_PROTOCOL'],
      );
      t.deepEqual(link.packets, []);
    }
  });
}
