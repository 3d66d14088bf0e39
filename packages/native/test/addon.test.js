import test from 'ava';
import { addon, Mapping, Segment } from '../dist/index.js';

const native = addon();
const plan = (to, from, bytes, count = 1, ...tables) => [to, from, bytes, count, ...tables];

function segmentOf(t, byteLength) {
  const segment = Segment.create(byteLength);
  t.teardown(() => segment.free());
  return segment;
}

test('a copy that leaves its memory is refused before a byte moves', (t) => {
  const [target, source] = [segmentOf(t, 64), Buffer.alloc(64, 1)];
  const bytes = target.openView(0, 64);
  for (const bad of [
    plan(57, 0, 8),
    plan(0, 57, 8),
    plan(0, 0, 8, 9),
    plan(0, 0, 2 ** 52, 2 ** 12),
    plan(0, 0, 8, 2, Uint32Array.of(0, 8)),
    plan(0, 0, 8, 2, undefined, Uint32Array.of(0, 2 ** 32 - 1)),
  ]) {
    for (const side of [bytes, target.handle]) {
      t.throws(() => native.copy(side, source, false, ...bad), { code: 'ERANGE' });
    }
  }
  for (const bad of [plan(-1, 0, 8), plan(NaN, 0, 8), plan(0, 0, 8, 2, Uint32Array.of(0))]) {
    t.throws(() => native.copy(bytes, source, false, ...bad));
  }
  t.false(bytes.some(Boolean));
});

test('one index at or past the limit is found wherever it lies', (t) => {
  const indices = new Uint32Array(40).fill(2 ** 31).subarray(1);
  t.true(native.allBelow(indices, 2 ** 31 + 1));
  for (let at = 0; at < indices.length; at++) {
    t.false(native.allBelow(indices.with(at, 2 ** 31 + 1), 2 ** 31 + 1));
    t.false(native.allBelow(indices.with(at, 2 ** 32 - 1), 2 ** 32 - 1));
    t.true(native.allBelow(indices.with(at, 2 ** 32 - 1), 2 ** 32));
  }
  t.false(native.allBelow(Uint32Array.of(0), 0));
});

test('streaming stores are right at every alignment and length', (t) => {
  const source = Buffer.from(Array.from({ length: 41_000 }, (_, i) => 1 + (i % 251)));
  const wrong = [];
  for (const length of [1, 15, 63, 64, 65, 255, 256, 257, 1000, 4096, 4097, 8200, 16_400, 40_000]) {
    for (let at = 0; at < 66; at++) {
      const [target, expected] = [Buffer.alloc(length + 140), Buffer.alloc(length + 140)];
      native.copy(target, source, true, ...plan(at, at % 7, length));
      source.copy(expected, at, at % 7, (at % 7) + length);
      if (!target.equals(expected)) wrong.push({ length, at });
    }
  }
  t.deepEqual(wrong, []);
});

test('an ordinary copy is right at every distance within a page, overlapping or not', (t) => {
  const pattern = Buffer.from(Array.from({ length: 24_000 }, (_, i) => 1 + (i % 251)));
  const wrong = [];
  for (const length of [2047, 2048, 2049, 4096, 8200]) {
    for (const pages of [0, 1, 3]) {
      for (let distance = -2; distance < 35; distance++) {
        const [bytes, expected] = [Buffer.from(pattern), Buffer.from(pattern)];
        const from = 40 + (distance % 7);
        const to = from + pages * 4096 + distance;
        native.copy(bytes, bytes, false, ...plan(to, from, length));
        expected.copyWithin(to, from, from + length);
        if (!bytes.equals(expected)) wrong.push({ length, pages, distance });
      }
    }
  }
  t.deepEqual(wrong, []);
});

test('another thread gets only memory that cannot go, and keeps it', async (t) => {
  const [kept, freed] = [segmentOf(t, 8 << 20), Segment.create(8 << 20)];
  const whole = plan(0, 0, kept.byteLength);
  t.throws(() => native.copyInBackground(kept.handle, Buffer.alloc(8), true, ...plan(0, 0, 8)));
  const view = freed.openView(0, freed.byteLength).fill(3);
  const copied = native.copyInBackground(kept.handle, freed.handle, true, ...whole);
  freed.closeView(view);
  freed.free();
  await copied;
  t.true(Buffer.alloc(kept.byteLength, 3).equals(kept.openView(0, kept.byteLength)));
  t.throws(() => native.copy(kept.handle, freed.handle, false, ...whole), {
    message: /live handle/,
  });
});

test('a window or a mapping cannot reach past its segment', (t) => {
  const segment = segmentOf(t, 4096);
  t.throws(() => segment.openView(4090, 7), { code: 'ERANGE' });
  t.throws(() => new Mapping(segment.descriptor, 4097, true), { code: 'ERANGE' });
});

test("only our own windows are detached, and a handle is not taken for another kind's", (t) => {
  const segment = segmentOf(t, 8);
  const foreign = new ArrayBuffer(8);
  t.throws(() => native.closeWindow(foreign), { message: /window/ });
  t.is(foreign.byteLength, 8);
  t.throws(() => native.openWindow(segment.descriptor.handle, 0, 1), { message: /handle/ });
  t.throws(() => native.socketPeer(segment.handle), { message: /handle/ });
});

test('an isolated mapping follows the owner until it is written to, and then stays private', (t) => {
  const segment = segmentOf(t, 8);
  const mapping = new Mapping(segment.descriptor, 8, true);
  const [ours, theirs] = [segment.openView(0, 2), mapping.openView(0, 2)];
  mapping.isolate();
  ours[0] = 1;
  theirs[1] = 2;
  t.deepEqual([...ours, ...theirs], [1, 0, 1, 2]);
  mapping.free();
});

test('junk in place of arguments throws, and never ends the process', (t) => {
  const names = `release addressOf wrapHostMemory openWindow closeWindow createSegment sealSegment
    mapSegment isolateMapping holdLifeline shareDescriptor socketListen socketConnect socketAccept
    socketPeer socketSend socketReceive socketEnd createWatcher setWatcher copy copyAcross isPinned
    copyInBackground`.split(/\s+/);
  for (const name of names) {
    t.is(typeof native[name], 'function');
    for (const junk of [undefined, null, -1, NaN, '', {}, [], -1n, () => {}]) {
      t.throws(() => native[name](...Array(9).fill(junk)), undefined, name);
    }
  }
});

test('a lifeline shows in its segment, and whatever is stored there it can be released', (t) => {
  const segment = segmentOf(t, 64 << 10);
  const words = new Int32Array(segment.openView(0, segment.byteLength).buffer);
  for (const scribble of [() => words.fill(-1, 0, -2), () => words.fill(0x5a5a_5a5a)]) {
    const lifeline = native.holdLifeline(segment.handle);
    t.is(words.at(-2), process.pid);
    scribble();
    native.release(lifeline);
    t.not(words.at(-2), process.pid);
  }
});
