import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { Peer } from '../../../core/dist/api/peer.js';
import { code, folder, opened, pair, warnings } from '../api/pair.js';
import { pairOver, pattern, ROUTES } from './routes.js';

async function contents(remote) {
  const copy = Buffer.alloc(remote.byteLength);
  await remote.get(copy);
  return copy;
}

function fileWith(t, bytes) {
  const path = join(folder(t), 'weights');
  writeFileSync(path, bytes);
  return path;
}

/** Makes a side treat its peer as one from before these features. */
function forgetFeatures(peer) {
  Peer.connectionOf(peer).link.proven.features.length = 0;
}

for (const route of ROUTES) {
  test(`a name leads to its latest region, read-only by default, over ${route}`, async (t) => {
    const { owner, peer } = await pairOver(t, route);
    const [old, fresh] = [owner.allocate(1), owner.allocate(2)];
    await t.throwsAsync(peer.attach({ name: 'w' }), { ...code('STALE_KEY'), message: /'w'.*wait/ });
    owner.publish('w', old);
    const first = await peer.attach({ name: 'w' });
    await t.throwsAsync(first.put(Buffer.of(1)), code('ACCESS_DENIED'));
    const key = owner.publish('w', fresh, { access: 'read-write' });
    t.is((await contents(first)).length, 1);
    await old.free();
    await (await peer.attach({ name: 'w' })).put(Buffer.of(7, 8));
    await peer.flush();
    t.deepEqual([...fresh.bytes], [7, 8]);
    await fresh.revoke(key);
    await t.throwsAsync(peer.attach({ name: 'w' }), code('STALE_KEY'));
  });

  test(`a wait for a name ends with the name, a timeout or the peer, over ${route}`, async (t) => {
    const { owner, peer } = await pairOver(t, route);
    const wait = (name, timeout) => peer.attach({ name }, { wait: true, timeout });
    const [both, never] = [Promise.all([wait('a'), wait('a')]), wait('b')];
    await t.throwsAsync(wait('a', 20), code('TIMEOUT'));
    owner.publish('a', owner.allocate(3));
    t.deepEqual(
      (await both).map(({ byteLength }) => byteLength),
      [3, 3],
    );
    await Promise.all([t.throwsAsync(never, code('CLOSED')), owner.close()]);
  });

  test(`a window's calls count from its start, and stay inside it, over ${route}`, async (t) => {
    const { owner, peer } = await pairOver(t, route);
    const region = owner.allocate(1000);
    region.bytes.set(pattern(1000));
    const remote = await peer.attach(region.export());
    const window = remote.subregion(60, 500).subregion(40, 64);
    t.deepEqual(await contents(window), pattern(164).subarray(100));
    const pages = { pageBytes: 2, from: Uint32Array.of(3, 0), to: Uint32Array.of(0, 1) };
    const target = Buffer.alloc(4);
    await window.getPages(target, pages);
    t.deepEqual([...target], [106, 107, 100, 101]);
    await window.putPages(Buffer.from('abcdefgh'), pages);
    await window.putRanges(Buffer.from('xy'), { from: [1], to: [10], lengths: [1] });
    await window.put(Buffer.from('z'), 63);
    await window.swap(4, 0x41414141);
    await window.swap(12, 0x4242424242424242n);
    await peer.flush();
    const expected = pattern(1000);
    for (const [text, at] of [
      ['ghabAAAA', 100],
      ['y', 110],
      ['BBBBBBBB', 112],
      ['z', 163],
    ])
      expected.write(text, at);
    for (const offset of [64, -1]) {
      await t.throwsAsync(window.put(Buffer.of(0), offset), code('OUT_OF_RANGE'));
      await t.throwsAsync(window.get(Buffer.of(0), offset), code('OUT_OF_RANGE'));
      t.false(window.tryPut(Buffer.of(0), offset));
    }
    await t.throwsAsync(window.fetchAdd(64, 1), code('OUT_OF_RANGE'));
    await t.throwsAsync(window.fetchAdd(0, 1n), { message: /aligned/ });
    t.throws(() => window.subregion(1, 64), code('OUT_OF_RANGE'));
    await window.detach();
    await t.throwsAsync(window.put(Buffer.of(0)), code('CLOSED'));
    t.deepEqual(await contents(remote), expected);
  });

  test(`a mapped file is served, and cannot be written, over ${route}`, async (t) => {
    const { owner, peer, back } = await pairOver(t, route);
    const path = fileWith(t, pattern(5_000_001));
    const file = await owner.mapFile(pathToFileURL(path));
    const remote = await peer.attach(file.export());
    t.is(remote.transport, route);
    t.true((await contents(remote)).equals(pattern(5_000_001)));
    const [{ data }] = await Promise.all([peer.receive(), back.send(file)]);
    t.true(data.equals(pattern(5_000_001)));
    await t.throwsAsync(remote.put(Buffer.of(1)), code('ACCESS_DENIED'));
    await t.throwsAsync(file.subregion(1, 1).write(Buffer.of(1)), code('ACCESS_DENIED'));
    t.throws(() => file.subregion(0, 1).export({ access: 'read-write' }), code('ACCESS_DENIED'));
    file.bytes[0] = 99;
    t.is(readFileSync(path)[0], 0);
  });

  test(`a mapping is served onwards until its owner's key ends, over ${route}`, async (t) => {
    const { owner, user, peer } = await pair(t);
    const third = await opened(t, { transports: route });
    const middle = await third.connect(user.address);
    const region = owner.allocate(64);
    const key = region.export();
    const mapping = await (await peer.attach(key)).subregion(8, 32).map();
    const remote = await middle.attach(mapping.subregion(8, 8).export());
    t.is(remote.transport, route);
    await remote.put(Buffer.of(5), 1);
    await middle.flush();
    t.is(region.bytes[17], 5);
    await region.revoke(key);
    await t.throwsAsync(remote.put(Buffer.of(6), 1), code('STALE_KEY'));
    t.throws(() => mapping.export(), code('STALE_KEY'));

    const readable = await (await peer.attach(region.export({ access: 'read' }))).map();
    t.throws(() => readable.export({ access: 'read-write' }), code('ACCESS_DENIED'));
    const onward = await middle.attach(readable.export());
    t.is((await contents(onward))[17], 5);
    await t.throwsAsync(onward.put(Buffer.of(1)), code('ACCESS_DENIED'));
    await owner.close();
    await onward.revoked;
  });
}

test("a local peer maps the file's own pages", async (t) => {
  const { owner, peer } = await pair(t);
  const path = fileWith(t, 'header and body');
  owner.publish('file', await owner.mapFile(path));
  const body = await (await peer.attach({ name: 'file' })).subregion(11, 4).map();
  writeFileSync(path, 'header and soul', { flag: 'r+' });
  t.is(await new Response(body.bytes).text(), 'soul');
});

test('only a regular file is mapped, even an empty one', async (t) => {
  const [context, place] = [await opened(t), folder(t)];
  execFileSync('mkfifo', [join(place, 'fifo')]);
  for (const bad of [place, join(place, 'fifo'), join(place, 'none'), 'a\0b', 7]) {
    await t.throwsAsync(context.mapFile(bad), code('INVALID_ARGUMENT'));
  }
  t.is((await context.mapFile(fileWith(t, ''))).bytes.length, 0);
});

test.serial(
  'a peer without the features copies a file, and says that it has no names',
  async (t) => {
    const { owner, peer, back } = await pair(t);
    const seen = warnings(t);
    [peer, back].forEach(forgetFeatures);
    const remote = await peer.attach((await owner.mapFile(fileWith(t, 'abc'))).export());
    t.is(String(await contents(remote)), 'abc');
    t.regex(seen[0].message, /Upgrade/);
    await t.throwsAsync(peer.attach({ name: 'a' }), { ...code('UNSUPPORTED'), message: /Upgrade/ });
  },
);

test('a bad name, region or access is refused', async (t) => {
  const { owner, user, peer } = await pair(t);
  const region = owner.allocate(1);
  for (const name of ['', 7, 'n'.repeat(1025)]) {
    t.throws(() => owner.publish(name, region), code('INVALID_ARGUMENT'));
    await t.throwsAsync(peer.attach({ name }), code('INVALID_ARGUMENT'));
  }
  t.throws(() => user.publish('a', region), code('INVALID_ARGUMENT'));
  t.throws(() => owner.publish('a', Buffer.of(1)), code('INVALID_ARGUMENT'));
  t.throws(() => owner.publish('a', region, { access: 'all' }), code('INVALID_ARGUMENT'));
  await region.free();
  t.throws(() => owner.publish('a', region), code('CLOSED'));
});

test('a key goes as a string, and is attached as the bytes that arrive', async (t) => {
  const { owner, peer, back } = await pair(t);
  await back.send(owner.allocate(9).export());
  t.is((await peer.attach((await peer.receive()).data)).byteLength, 9);
  for (const source of ['größe', new TextEncoder().encode('größe').buffer]) {
    await back.send(source, { tag: 1 });
    t.is(String((await peer.receive({ tag: 1 })).data), 'größe');
  }
});
