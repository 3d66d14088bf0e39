import { inspect } from 'node:util';
import test from 'ava';
import { HawserError } from 'hawser';
import { attached, code, opened, warnings } from './pair.js';

const SIZE = 4096;
const ones = (length) => Buffer.alloc(length, 1);
const pages = (from, to) => ({
  pageBytes: 1024,
  from: Uint32Array.from(from),
  to: Uint32Array.from(to),
});
const ranges = (from, to, lengths) => ({ from, to, lengths });

/** In each list, the pieces ahead of the bad one are sound. */
const mistakes = {
  OUT_OF_RANGE: [
    (r) => r.put(ones(8), SIZE - 7),
    (r) => r.put(ones(8), -1),
    (r) => r.put(ones(8), 2 ** 32),
    (r) => r.put(ones(SIZE + 1)),
    (r) => r.put([ones(SIZE), ones(1)]),
    (r, target) => r.get(target, 1),
    (r) => r.putPages(ones(SIZE), pages([0, 1], [0, 4])),
    (r) => r.putPages(ones(SIZE - 1), pages([0, 3], [0, 1])),
    (r, target) => r.getPages(target, pages([0, 0xffff_ffff], [0, 1])),
    (r) => r.putRanges(ones(8), ranges([0, 0], [0, SIZE], [8, 1])),
    (r, target) => r.getRanges(target, ranges([0, 0], [0, SIZE], [8, 1])),
    (r) => r.fetchAdd(SIZE, 1),
  ],
  INVALID_ARGUMENT: [
    (r) => r.put(ones(8), 0.5),
    (r) => r.put(ones(8), '0'),
    (r) => r.put(ones(8), 0n),
    (r) => r.put(new ArrayBuffer(8)),
    (r) => r.put([ones(8), 'text']),
    (r) => r.put(ones(8), 0, { timeout: -1 }),
    (r) => r.put(ones(8), 0, { notify: { tag: -1 } }),
    (r) => r.putPages(ones(SIZE), pages([0, 1], [0])),
    (r) => r.putPages(ones(SIZE), { ...pages([0], [0]), pageBytes: 0 }),
    (r) => r.putPages(ones(SIZE), { pageBytes: 8, from: [0], to: [0] }),
    (r, target) => r.getPages(target, pages([0], [0, 1])),
    (r) => r.putRanges(ones(8), ranges([0], [0, 8], [8])),
    (r) => r.putRanges(ones(8), ranges([0, 0], [0, 8], [8, -1])),
    (r) => r.fetchAdd(4, 1n),
    (r) => r.fetchAdd(0, 2 ** 32),
    (r) => r.compareSwap(0, 0, 1n),
  ],
};

for (const transports of ['shm', 'tcp']) {
  test(`${transports}: a caller's mistake has its code, and moves no byte`, async (t) => {
    const { peer, region, remote } = await attached(t, SIZE, { transports });
    region.bytes.fill(7);
    const target = Buffer.alloc(SIZE);
    for (const [name, calls] of Object.entries(mistakes)) {
      for (const call of calls) await t.throwsAsync(call(remote, target), code(name), String(call));
    }
    await peer.flush();
    t.true(region.bytes.every((byte) => byte === 7));
    t.false(target.some(Boolean));
  });
}

function* mangled(text) {
  for (let at = 0; at < text.length; at++) {
    yield text.slice(0, at);
    yield text.slice(0, at) + (text[at] === 'a' ? 'b' : 'a') + text.slice(at + 1);
  }
}

test('a key or an address that is cut or changed anywhere is refused, and not repeated', async (t) => {
  const { user, owner, peer, region } = await attached(t, SIZE);
  const key = region.export();
  const refusal = { ...code('INVALID_ARGUMENT'), message: (text) => !/[\w-]{30}/.test(text) };
  for (const text of [...mangled(key), owner.address]) {
    await t.throwsAsync(peer.attach(text), refusal);
  }
  for (const text of [...mangled(owner.address), key]) {
    await t.throwsAsync(user.connect(text), refusal);
  }
  t.is((await peer.attach(` ${key}\r\n`)).byteLength, SIZE);
});

test("another context's key is stale, and a closed one's address unreachable", async (t) => {
  const { user, owner, peer, region } = await attached(t, SIZE);
  const third = await opened(t);
  const foreign = third.allocate(8).export();
  await t.throwsAsync(peer.attach(foreign), code('STALE_KEY'));
  await t.throwsAsync(region.revoke(foreign), code('INVALID_ARGUMENT'));
  await t.throwsAsync(region.revoke(owner.allocate(8).export()), code('INVALID_ARGUMENT'));
  const { address } = third;
  await third.close();
  await t.throwsAsync(user.connect(address), code('UNREACHABLE'));
});

test.serial('what is closed, freed or detached refuses to be used', async (t) => {
  warnings(t);
  const { user, owner, peer, region, remote } = await attached(t, SIZE);
  const [key, { bytes }, mine] = [region.export(), region, user.allocate(8)];
  const rejects = async (...calls) => {
    for (const call of calls) await t.throwsAsync(call(), code('CLOSED'), String(call));
  };
  const throws = (...calls) => calls.forEach((call) => t.throws(call, code('CLOSED')));

  await mine.free();
  await rejects(
    () => remote.put(mine),
    () => remote.get(mine),
    () => peer.send(mine),
    () => peer.receive({ into: mine }),
    () => mine.read(ones(8)),
    () => mine.write(ones(8)),
    () => mine.waitUntil(0, '==', 0),
  );
  throws(
    () => mine.export(),
    () => mine.subregion(0, 1),
    () => mine.view(Uint8Array),
  );

  await remote.detach();
  await rejects(
    () => remote.put(ones(8)),
    () => remote.get(ones(8)),
    () => remote.swap(0, 1),
    () => remote.map(),
  );

  await user.close();
  await rejects(
    () => peer.send(ones(8)),
    () => peer.receive(),
    () => peer.attach(key),
    () => peer.flush(),
    () => user.connect(owner.address),
    () => user.accept(),
    () => user.receive(),
    () => user.listen({ host: '127.0.0.1', port: 0 }),
  );
  throws(
    () => user.allocate(8),
    () => user.register(ones(8)),
    () => peer.onMessage(0, () => {}),
  );
  t.false(bytes.some(Boolean));
  await t.notThrowsAsync(Promise.all([mine.free(), remote.detach(), peer.close(), user.close()]));
});

test.serial('junk in any argument of any call is a HawserError', async (t) => {
  warnings(t);
  const { user, peer, region, remote } = await attached(t, SIZE);
  const [key, data, _] = [region.export(), ones(8), Symbol('the junk')];
  const pool = user.pool(8);
  const atOnce = [
    [user, 'allocate', _],
    [user, 'allocate', 8, _],
    [user, 'pool', _],
    [user, 'pool', 8, _],
    [user, 'publish', 'name', _],
    [remote, 'subregion', _, 1],
    [remote, 'subregion', 0, _],
    [user, 'register', _],
    [user, 'wrap', _],
    [region, 'view', _],
    [region, 'view', Uint8Array, _],
    [region, 'subregion', _, 1],
    [region, 'subregion', 0, _],
    [region, 'export', _],
    [peer, 'onMessage', _, () => {}],
    [peer, 'onMessage', 0, _],
    [peer, 'discard', _],
    [peer, 'stream', _],
  ];
  const later = [
    ...['connect', 'listen', 'accept', 'receive', 'close'].map((name) => [user, name, _]),
    ...['attach', 'receive', 'flush', 'close'].map((name) => [peer, name, _]),
    ...['read', 'write', 'revoke', 'free'].map((name) => [region, name, _]),
    ...['put', 'get', 'map', 'detach'].map((name) => [remote, name, _]),
    [peer, 'attach', key, _],
    [peer, 'send', data, _],
    [user, 'mapFile', 'any', _],
    [pool, 'acquire', _],
    [pool, 'acquire', 1, _],
    [pool, 'free', _],
    [region, 'readFrom', _],
    [region, 'writeTo', _],
    [region, 'read', data, _],
    [region, 'write', data, 0, _],
    [region, 'waitUntil', _, '==', 0],
    [region, 'waitUntil', 0, _, 0],
    [region, 'waitUntil', 0, '==', _],
    [remote, 'put', data, _],
    [remote, 'get', data, 0, _],
    [remote, 'putPages', data, _],
    [remote, 'getRanges', data, _],
    [remote, 'putRanges', data, ranges([0], [0], [8]), _],
    [remote, 'swap', _, 0],
    [remote, 'swap', 0, _],
    [remote, 'swap', 0, 1, _],
  ];
  for (const junk of [null, NaN, 0.5, 'text', true, Symbol('junk'), 2n ** 64n]) {
    const expected = { instanceOf: HawserError, ...code('INVALID_ARGUMENT') };
    const run = ([object, name, ...args]) => object[name](...args.map((a) => (a === _ ? junk : a)));
    const title = ([, name, ...args]) => `${name}, ${inspect(junk)} at ${args.indexOf(_)}`;
    for (const call of atOnce) t.throws(() => run(call), expected, title(call));
    for (const call of later) await t.throwsAsync(run(call), expected, title(call));
    if (junk !== 'text') await t.throwsAsync(peer.send(junk), expected);
  }
  await peer.flush();
  t.false(region.bytes.some(Boolean));
});
