import { randomBytes } from 'node:crypto';
import { inspect } from 'node:util';
import test from 'ava';
import { attached, code, opened, pair } from './pair.js';

test('a view counts its offset in bytes and its length in elements', async (t) => {
  const region = (await opened(t)).allocate(64);
  region.view(Int32Array, 8, 2).fill(-1);
  t.deepEqual([region.bytes.indexOf(255), region.bytes.lastIndexOf(255)], [8, 15]);
  t.is(region.view(Float64Array, 16).length, 6);
  t.throws(() => region.view(Int32Array, 2), code('INVALID_ARGUMENT'));
  t.throws(() => region.view(Int32Array, 8, 15), code('OUT_OF_RANGE'));
});

test("freeing a subregion empties its own views, and freeing its parent everyone's", async (t) => {
  const parent = (await opened(t)).allocate(64);
  const [first, second] = [parent.subregion(0, 32), parent.subregion(32, 32)];
  const views = [parent.bytes, first.bytes, second.view(Int32Array)];
  const lengths = () => views.map(({ byteLength }) => byteLength);
  await first.free();
  t.deepEqual(lengths(), [64, 0, 32]);
  await parent.free();
  t.deepEqual(lengths(), [0, 0, 0]);
});

test('a region shows loggers its size and kind, and nothing else', async (t) => {
  const region = (await opened(t)).allocate(64);
  region.export();
  const fields = { byteLength: 64, memory: 'host' };
  t.deepEqual({ ...region }, fields);
  t.is(JSON.stringify(region), JSON.stringify(fields));
  t.is(inspect(region, { showHidden: true }), `Region ${inspect(fields)}`);
});

test('a copy within a region is refused only where it overlaps', async (t) => {
  const region = (await opened(t)).allocate(8);
  region.bytes.set([1, 2, 3, 4]);
  await t.throwsAsync(region.write(region.bytes.subarray(0, 4), 3), code('INVALID_ARGUMENT'));
  await t.throwsAsync(region.read(region.subregion(1, 4)), code('INVALID_ARGUMENT'));
  await region.write(region.subregion(0, 4), 4);
  t.deepEqual([...region.bytes], [1, 2, 3, 4, 1, 2, 3, 4]);
});

test('a registered buffer is neither transferred nor detached, and cannot be resizable', async (t) => {
  const context = await opened(t);
  const bytes = new Uint8Array(new ArrayBuffer(128));
  const region = context.register(bytes);
  try {
    structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  } catch {
    // Node 20 copies such a buffer, and later versions refuse it.
  }
  await region.free();
  t.is(bytes.length, 128);
  const resizable = new Uint8Array(new ArrayBuffer(8, { maxByteLength: 16 }));
  t.throws(() => context.register(resizable), code('INVALID_ARGUMENT'));
});

test('a peer writes into wrapped memory', async (t) => {
  const { owner, peer, region } = await attached(t, 64);
  const wrapped = owner.wrap({ address: region.address + 8n, byteLength: 4, keepAlive: region });
  await (await peer.attach(wrapped.export())).put(Buffer.from('abcd'));
  await peer.flush();
  await wrapped.free();
  t.is(Buffer.from(region.bytes).indexOf('abcd'), 8);
});

test('a buffer that is transferred during a put fails the put', async (t) => {
  const { peer, remote } = await attached(t, 64 << 20);
  const source = new Uint8Array(remote.byteLength);
  const put = remote.put(source);
  structuredClone(source.buffer, { transfer: [source.buffer] });
  await t.throwsAsync(put, code('INVALID_ARGUMENT'));
  await t.throwsAsync(peer.flush(), code('INVALID_ARGUMENT'));
});

test('threads copy from a shared buffer and between subregions at their offsets', async (t) => {
  const { user, owner, peer } = await pair(t);
  const size = (9 << 20) + 5;
  const data = randomBytes(size);
  const shared = new Uint8Array(new SharedArrayBuffer(size + 3), 3);
  shared.set(data);
  const region = owner.allocate(size + 100);
  const remote = await peer.attach(region.subregion(11, size + 7).export());
  const copy = user.allocate(size + 1).subregion(1, size);
  await remote.put(shared, 7);
  await remote.get(copy, 7);
  t.true(data.equals(region.bytes.subarray(18, 18 + size)));
  t.true(data.equals(copy.bytes));
});

for (const transports of ['shm', 'tcp']) {
  test(`${transports}: offsets past 4 GiB are not cut`, async (t) => {
    const { peer, region, remote } = await attached(t, 2 ** 32 + 8192, { transports });
    const far = 2 ** 32 + 4096;
    await remote.put(Buffer.from('near'), 4096);
    await remote.put(Buffer.from('far!'), far);
    const [from, to] = [Uint32Array.of(1, 0), Uint32Array.of(far / 4 + 1, far / 4 + 2)];
    await remote.putPages(Buffer.from('two.one.'), { pageBytes: 4, from, to });
    t.is(await remote.fetchAdd(far + 16, 5n), 0n);
    await peer.flush();
    const text = (offset, length) =>
      Buffer.from(region.view(Uint8Array, offset, length)).toString();
    t.deepEqual([text(4096, 4), text(far, 12)], ['near', 'far!one.two.']);
    t.is(region.view(BigInt64Array, far + 16, 1)[0], 5n);
  });

  test(`${transports}: a list is gathered and scattered, and nothing beside it changes`, async (t) => {
    const { user, region, remote } = await attached(t, 300_000, { transports });
    const data = randomBytes(region.byteLength);
    const own = user.allocate(200_000);
    own.bytes.set(data.subarray(3, 200_003));
    const tail = new DataView(data.buffer, data.byteOffset + 200_003, 99_997);
    await remote.put([data.subarray(0, 3), Buffer.alloc(0), own, tail]);
    const [ends, middle] = [Buffer.alloc(12), user.allocate(299_992)];
    await remote.get([ends.subarray(1, 6), middle.subregion(1, 299_990), ends.subarray(6, 11)]);
    const zero = Buffer.alloc(1);
    t.deepEqual(ends, Buffer.concat([zero, data.subarray(0, 5), data.subarray(-5), zero]));
    t.true(Buffer.concat([zero, data.subarray(5, -5), zero]).equals(middle.bytes));
  });
}
