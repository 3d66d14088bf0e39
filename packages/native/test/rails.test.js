// Each end of a rail, against a peer that is played here. scripts/sanitize.sh runs these too.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { forAll } from '../../core/test/fuzzing.js';
import { addon, Segment } from '../dist/index.js';

const native = addon();
const Type = { put: 10, get: 11, atomic: 12, reply: 13, declined: 14, longGet: 20, data: 21 };
const [MARGIN, SIZE] = [4096, 300_000];
const [WRITABLE, READABLE] = [2, 4];
const NOTHING = Buffer.alloc(0);
const noise = Buffer.from(Uint8Array.from({ length: 4 << 20 }, (_, i) => (i * 2654435761) >>> 24));

const [thread, bell] = [native.tcpCreateThread(), native.tcpCreateBell()];
const listener = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1').unref();
await once(listener, 'listening');
let lastNumber = 0;

async function until(condition) {
  while (!condition()) await sleep(1);
}

/** A rail, and the socket of its other end. */
async function connect(exposures) {
  const socket = net.connect(listener.address().port, '127.0.0.1').setNoDelay();
  const [theirs] = await once(listener, 'connection');
  const rail = native.tcpStartRail(
    thread,
    bell,
    ++lastNumber,
    theirs.setNoDelay()._handle.fd,
    exposures,
  );
  theirs.destroy();
  const chunks = [];
  socket.on('error', () => {}).on('data', (chunk) => chunks.push(chunk));
  const hear = async (count) => {
    await until(() => chunks.reduce((sum, { length }) => sum + length, 0) >= count);
    return Buffer.concat(chunks);
  };
  const close = () => [native.release(rail), socket.destroy()];
  return { rail, socket, hear, close };
}

/** One range, under both kinds of access, with margins that nothing may touch. */
function memory(size = SIZE) {
  const segment = Segment.create(size + 2 * MARGIN);
  const all = Buffer.from(segment.openView(0, segment.byteLength).buffer);
  const exposures = native.tcpCreateExposures();
  for (const id of [WRITABLE, READABLE]) {
    native.tcpExpose(exposures, id, segment.handle, MARGIN, size, id === WRITABLE, true);
  }
  const margins = () => Buffer.concat([all.subarray(0, MARGIN), all.subarray(-MARGIN)]);
  const contained = () => margins().every((byte) => byte === 0);
  return { segment, exposures, bytes: all.subarray(MARGIN, -MARGIN), contained };
}

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const double = (value) => Buffer.from(Float64Array.of(value).buffer);

function frame(type, id, ...parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([words(body.length + type * 2 ** 24, id), body]);
}

const sizeOf = ({ pieceBytes, pages }) => pieceBytes * Math.max(1, pages.length);

function encode(request, id) {
  const { type, exposure, pieceBytes, offset, pages } = request;
  if (type === Type.atomic) {
    const values = noise.subarray(id, id + 2 * pieceBytes);
    return frame(type, id, words(exposure, 1), double(offset), values);
  }
  const payload = type === Type.put ? noise.subarray(id, id + sizeOf(request)) : NOTHING;
  const extent = [words(exposure, pieceBytes), double(offset), words(pages.length, ...pages)];
  return frame(type, id, ...extent, payload);
}

/** Does the request on a plain array, and gives its answer. The atomic is a swap. */
function model(bytes, { type, exposure, pieceBytes, offset, pages }, id) {
  const starts = (pages.length > 0 ? pages : [0]).map((page) => offset + page * pieceBytes);
  const writes = type === Type.put || type === Type.atomic;
  const allowed = exposure === WRITABLE || (exposure === READABLE && !writes);
  const aligned = type !== Type.atomic || offset % pieceBytes === 0;
  if (!allowed || !aligned || Math.max(...starts) + pieceBytes > SIZE)
    return frame(Type.declined, id);
  const before = Buffer.concat(starts.map((at) => bytes.subarray(at, at + pieceBytes)));
  for (const [i, at] of writes ? starts.entries() : []) {
    noise.copy(bytes, at, id + i * pieceBytes, id + (i + 1) * pieceBytes);
  }
  if (type === Type.longGet)
    return Buffer.concat([frame(Type.data, id, before), frame(Type.reply, id)]);
  return frame(Type.reply, id, type === Type.put ? NOTHING : before);
}

const exposure = fc.constantFrom(WRITABLE, WRITABLE, WRITABLE, READABLE, 6);
const offset = fc.oneof(fc.nat(64), fc.nat(SIZE), fc.constantFrom(SIZE - 8, SIZE, 2 ** 53 - 1));
const pages = fc.array(fc.oneof({ arbitrary: fc.nat(9), weight: 20 }, fc.constant(2 ** 32 - 1)), {
  maxLength: 6,
});
const upTo = (max) => fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max }));
const extent = (types, max) =>
  fc.record({ type: fc.constantFrom(...types), exposure, offset, pages, pieceBytes: upTo(max) });
const request = fc.oneof(
  extent([Type.put, Type.get], 16_000),
  extent([Type.put, Type.longGet], 200_000),
  fc.record({
    type: fc.constant(Type.atomic),
    exposure,
    offset,
    pages: fc.constant([]),
    pieceBytes: fc.constantFrom(4, 8),
  }),
);
const requests = fc.array(request, { minLength: 1, maxLength: 8 });

// Only the socket orders this write and read, which ThreadSanitizer must see. It comes first, since
// that sanitizer remembers what a descriptor's number stood for before.
test.serial('once a put is answered, another thread reads its bytes', async (t) => {
  const [source, target] = [memory(64), memory(64)];
  noise.copy(source.bytes);
  const near = net.connect(listener.address().port, '127.0.0.1');
  const [[far]] = await Promise.all([once(listener, 'connection'), once(near, 'connect')]);
  const start = (socket, exposures) => {
    const own = [native.tcpCreateThread(), native.tcpCreateBell()];
    const rail = native.tcpStartRail(...own, 1, socket._handle.fd, exposures);
    t.teardown(() => [rail, ...own].forEach((handle) => native.release(handle)));
    return rail;
  };
  const [client] = [start(near, undefined), start(far, target.exposures)];
  for (const socket of [near, far]) socket.destroy();
  native.tcpPost(client, true, WRITABLE, source.segment.handle, 0, MARGIN, 64, 1);
  await until(() => native.tcpTakeAnswers(client).length > 0);
  const found = Buffer.alloc(64);
  native.copy(found, target.segment.handle, false, 0, MARGIN, 64, 1);
  t.deepEqual(found, source.bytes);
});

test.serial('a server does what a plain array would, however its input is cut up', async (t) => {
  const { exposures, bytes, contained } = memory();
  const expected = Buffer.alloc(SIZE);
  await forAll(200, fc.tuple(requests, fc.nat(200)), async ([list, cut]) => {
    const { socket, hear, close } = await connect(exposures);
    const input = Buffer.concat(list.map(encode));
    const answers = Buffer.concat(list.map((each, id) => model(expected, each, id)));
    socket.write(input.subarray(0, cut));
    await sleep(0);
    socket.write(input.subarray(cut));
    assert.ok((await hear(answers.length)).equals(answers), 'the answers');
    close();
    assert.ok(bytes.equals(expected), 'the memory');
  });
  t.true(contained());
});

test.serial(
  'spoiled requests touch nothing beside the range, and end only their rail',
  async (t) => {
    const { exposures, contained } = memory();
    const spots = fc.array(
      fc.tuple(fc.nat(7), fc.nat(40), fc.constantFrom(0, 1, 11, 20, 127, 128, 255)),
      { minLength: 1, maxLength: 3 },
    );
    const faults = new Set();
    await forAll(600, fc.tuple(requests, spots), async ([list, spoils]) => {
      const { rail, socket, close } = await connect(exposures);
      const frames = list.map(encode);
      for (const [which, at, value] of spoils) frames[which % frames.length][at] = value;
      socket.end(Buffer.concat(frames));
      await until(() => native.tcpFaultOf(rail));
      faults.add(native.tcpFaultOf(rail).message);
      close();
    });
    t.true(contained());
    for (const fault of [
      'a frame of unknown type',
      'too many pages',
      'a request of the wrong length',
    ]) {
      t.true(faults.has(fault), fault);
    }
  },
);

test.serial('nothing more of a put lands once its memory is withdrawn', async (t) => {
  const { exposures, bytes } = memory();
  const { socket, hear, close } = await connect(exposures);
  const put = encode(
    { type: Type.put, exposure: WRITABLE, pieceBytes: SIZE, offset: 0, pages: [] },
    1,
  );
  socket.write(put.subarray(0, 1000));
  await until(() => bytes[900] === noise[901]);
  native.tcpWithdraw(exposures, WRITABLE);
  socket.write(put.subarray(1000));
  t.deepEqual(await hear(8), frame(Type.declined, 1));
  t.true(bytes.subarray(1000).every((byte) => byte === 0));
  close();
});

test.serial(
  'a get whose memory is withdrawn midway is declined, and shows no later bytes',
  async (t) => {
    const { exposures, bytes } = memory(4 << 20);
    const { socket, hear, close } = await connect(exposures);
    const get = {
      type: Type.longGet,
      exposure: READABLE,
      pieceBytes: 4 << 20,
      offset: 0,
      pages: [],
    };
    // More than the kernel holds, so that one is under way.
    socket.pause().write(Buffer.concat(Array(32).fill(encode(get, 1))));
    await until(() => socket.readableLength > 0);
    native.tcpWithdraw(exposures, READABLE);
    bytes.fill(0xee);
    socket.resume();
    let heard;
    do heard = await hear((heard?.length ?? 0) + 1);
    while (!heard.subarray(-8).equals(frame(Type.declined, 1)));
    t.false(heard.includes(0xee));
    close();
  },
);

test.serial(
  'a stopped server says which requests it finished, and what its atomics found',
  async (t) => {
    const { exposures, bytes } = memory();
    const { rail, socket, hear, close } = await connect(exposures);
    const word = { exposure: WRITABLE, pieceBytes: 8, offset: 0, pages: [] };
    const list = [
      { ...word, type: Type.put },
      { ...word, type: Type.atomic },
      { ...word, type: Type.put, exposure: READABLE },
    ];
    const torn = encode({ ...word, type: Type.put, offset: 8 }, 3).subarray(0, -1);
    socket.write(Buffer.concat([...list.map(encode), torn]));
    await hear(32);
    t.deepEqual(native.tcpStopServer(rail), {
      finished: 3,
      outcomes: [[1, String(noise.readBigUInt64LE())], [2]],
    });
    t.is(bytes.readBigUInt64LE(8), 0n);
    t.deepEqual(native.tcpCountServed(exposures), [1, 8, 0, 0, 1, 8]);
    close();
  },
);

test.serial(
  'a client takes a get for served only after all its bytes, whatever it is answered',
  async (t) => {
    const { segment, bytes, contained } = memory(64);
    const data = noise.subarray(1, 65);
    const sound = Buffer.concat([frame(Type.data, 0, data), frame(Type.reply, 0)]);
    const piece = fc.oneof(
      fc.constantFrom(
        sound,
        frame(Type.data, 0, data),
        frame(Type.reply, 0),
        frame(Type.declined, 0),
      ),
      fc
        .tuple(fc.constantFrom(Type.data, Type.reply, 0), fc.nat(130))
        .map(([type, length]) => frame(type, 0, noise.subarray(1, 1 + length))),
    );
    const outcomes = new Set();
    await forAll(300, fc.array(piece, { maxLength: 3 }), async (pieces) => {
      const { rail, socket, hear, close } = await connect(undefined);
      bytes.fill(0);
      native.tcpPost(rail, false, 2, segment.handle, MARGIN, 0, 64, 1, undefined, undefined);
      await hear(28);
      const answer = Buffer.concat(pieces);
      socket.end(answer);
      await until(() => native.tcpFaultOf(rail));
      const [served] = native.tcpTakeAnswers(rail);
      close();
      outcomes.add(served);
      assert.equal(served === 1, answer.subarray(0, sound.length).equals(sound));
      if (served === 1) assert.deepEqual(bytes, data);
    });
    t.true(contained());
    t.deepEqual([...outcomes].sort(), [0, 1, undefined]);
  },
);
