import { once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import test from 'ava';
import { code, opened } from '../api/pair.js';
import { pattern } from './routes.js';

const BYTES = pattern(3_000_000);
const CHUNKS = [BYTES.subarray(0, 1), BYTES.subarray(1, 70_000), BYTES.subarray(70_000)];
const SOURCES = {
  'a Node stream': () => Readable.from(CHUNKS),
  'a web stream': () => Readable.toWeb(Readable.from(CHUNKS)),
  'an async iterable': async function* () {
    yield* CHUNKS;
  },
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`readFrom takes ${name}, and refuses one byte too many`, async (t) => {
    const region = (await opened(t)).allocate(BYTES.length + 5);
    t.is(await region.readFrom(source()), BYTES.length);
    t.true(BYTES.equals(region.bytes.subarray(0, BYTES.length)));
    await t.throwsAsync(
      region.subregion(0, BYTES.length - 1).readFrom(source()),
      code('TRUNCATED'),
    );
  });
}

test('a request that is too long can still be answered', async (t) => {
  const region = (await opened(t)).allocate(10);
  const server = createServer((request, response) => {
    region.readFrom(request).catch(({ code }) => response.writeHead(413).end(code));
  });
  t.teardown(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  t.is(await (await fetch(url, { method: 'POST', body: pattern(11) })).text(), 'HAWSER_TRUNCATED');
});

test("a request's chunks are freed once copied, unless anything else has seen them", async (t) => {
  const region = (await opened(t)).allocate(BYTES.length);
  let seen;
  const observers = {
    listener: (request) => request.on('data', (chunk) => seen.push(chunk)),
    tracer(request) {
      const { emit } = request;
      request.emit = (name, chunk) => {
        if (name === 'data') seen.push(chunk);
        return emit.call(request, name, chunk);
      };
    },
    // This one cheats, to show that it happens at all.
    none: (request) =>
      Object.setPrototypeOf(request, {
        __proto__: Object.getPrototypeOf(request),
        push(chunk) {
          if (chunk) seen.push(chunk);
          return super.push(chunk);
        },
      }),
  };
  const server = createServer((request, response) => {
    seen = [];
    observers[request.url.slice(1)](request);
    void region.readFrom(request).then(() => response.end());
  });
  t.teardown(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (const name of Object.keys(observers)) {
    region.bytes.fill(0);
    await fetch(`http://127.0.0.1:${server.address().port}/${name}`, {
      method: 'POST',
      body: BYTES,
    });
    t.true(BYTES.equals(region.bytes));
    t.is(
      seen.every(({ length }) => length > 0),
      name !== 'none',
      name,
    );
  }
  t.true((await region.readFrom(Readable.from([BYTES]))) === BYTES.length && BYTES.length > 0);
});

test('a read that is given up, or whose region is freed, writes nothing more', async (t) => {
  const pool = (await opened(t)).pool(256);
  for (const wrap of [(stream) => stream, (stream) => Readable.toWeb(stream)]) {
    const [stream, slot] = [new PassThrough().on('error', () => {}), await pool.acquire(4)];
    const reading = t.throwsAsync(slot.readFrom(wrap(stream)), code('CLOSED'));
    await slot.free();
    await reading;
    const next = await pool.acquire(4);
    next.bytes.fill(0);
    stream.write('late');
    await t.throwsAsync(next.readFrom(wrap(new PassThrough()), { timeout: 5 }), code('TIMEOUT'));
    t.deepEqual([...next.bytes], [0, 0, 0, 0]);
    await next.free();
  }
});

test('a broken stream, text, and what is no stream are each named', async (t) => {
  const region = (await opened(t)).allocate(8);
  const broken = new Readable({ read: () => broken.destroy(new Error('no disk')) });
  await t.throwsAsync(region.readFrom(broken), { ...code('CLOSED'), message: /no disk/ });
  await t.throwsAsync(region.readFrom(Readable.from(['a'])), { message: /encoding/ });
  const full = new Writable({ write: (_, __, done) => done(new Error('no room')) });
  await t.throwsAsync(region.writeTo(full), { ...code('CLOSED'), message: /no room/ });
  for (const bad of [undefined, null, 'text', Buffer.of(1)]) {
    await t.throwsAsync(region.readFrom(bad), code('INVALID_ARGUMENT'));
  }
  for (const bad of [undefined, null, {}])
    await t.throwsAsync(region.writeTo(bad), code('INVALID_ARGUMENT'));
});

test('after writeTo, a stream that keeps its chunks is safe from the next user', async (t) => {
  const pool = (await opened(t)).pool(BYTES.length);
  const stream = new PassThrough({ highWaterMark: 1 << 30 });
  for (const [end, bytes] of [
    [false, BYTES],
    [undefined, pattern(BYTES.length, 1)],
  ]) {
    const slot = await pool.acquire(bytes.length);
    await slot.write(bytes);
    await slot.writeTo(stream, { end });
    await slot.free();
  }
  (await pool.acquire(BYTES.length)).bytes.fill(0);
  t.true((await buffer(stream)).equals(Buffer.concat([BYTES, pattern(BYTES.length, 1)])));
});

test('writeTo takes a web stream, and gives up on one that is stuck', async (t) => {
  const region = (await opened(t)).register(BYTES);
  const { readable, writable } = new TransformStream();
  const [written] = await Promise.all([buffer(readable), region.writeTo(writable)]);
  t.true(written.equals(BYTES));
  const stuck = new Writable({ write() {} });
  await t.throwsAsync(region.writeTo(stuck, { timeout: 5 }), code('TIMEOUT'));
});
