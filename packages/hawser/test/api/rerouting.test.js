import { randomBytes } from 'node:crypto';
import test from 'ava';
import { flakyProvider } from './flaky.js';
import { attached, code, pair, published, warnings } from './pair.js';

const PAGE = 4096;
const indices = Uint32Array.from({ length: 8 }, (_, i) => i);
const pages = { pageBytes: PAGE, from: indices, to: indices };

async function setUp(t, behaviour, more) {
  const flaky = flakyProvider(behaviour);
  const warned = warnings(t);
  const sides = await attached(t, 8 * PAGE, { ...flaky.options, ...more });
  const data = randomBytes(8 * PAGE);
  return { ...flaky, ...sides, warned, data, source: sides.user.register(data) };
}

test.serial('a put whose key does not serve is reported, and done by the next route', async (t) => {
  const { user, peer, region, remote, source, data, state, warned } = await setUp(t);
  const downgrades = published(t, 'hawser:downgrade');
  t.is(remote.transport, 'flaky');
  await Promise.all([remote.put(source), remote.put(source), remote.put(source)]);
  await peer.flush();
  t.true(data.equals(region.bytes));
  t.like(downgrades, [{ transport: 'flaky', reason: 'The cable is out.' }]);
  t.is(downgrades.length, 1);
  t.like(warned, [code('UNREACHABLE')]);

  const { tries } = state;
  await remote.put(source);
  t.is(state.tries, tries);
  t.is(remote.transport, 'tcp');
  const [route] = peer.explain().regions[0].routes;
  t.like(route, { transport: 'tcp', protocol: 'emulated' });
  t.regex(route.rejected.flaky, /cable is out/);
  t.like(user.stats().transports, {
    flaky: { operations: { put: 0 }, errors: 0 },
    tcp: { operations: { put: 4 }, errors: 0 },
  });

  t.is(state.released, 0);
  await remote.detach();
  t.is(state.released, 1);
});

test.serial('a get that fails midway is done again as a whole', async (t) => {
  const { user, region, remote, data } = await setUp(t, { serves: 3 });
  region.bytes.set(data);
  const target = user.allocate(data.length);
  await remote.getPages(target, pages);
  t.true(data.equals(target.bytes));
});

test.serial('pieces that left before the failure land ahead of the notice', async (t) => {
  const { back, region, remote, source, data, travelling } = await setUp(t, { serves: 3 });
  await remote.putPages(source, { ...pages, notify: { tag: 1 } });
  await back.receive({ tag: 1 });
  t.true(data.equals(region.bytes));
  region.bytes.fill(0);
  t.is((await Promise.all(travelling)).length, 3);
  t.false(region.bytes.some(Boolean));
});

test.serial('a long message is read by the next route', async (t) => {
  const { options, state } = flakyProvider();
  warnings(t);
  const { user, owner, peer, back } = await pair(t, options);
  const data = randomBytes(1 << 20);
  const [, message] = await Promise.all([peer.send(user.register(data)), back.receive()]);
  t.true(data.equals(message.data));
  t.true(state.tries > 0);
  t.is(owner.stats().transports.tcp.operations.receive, 1);
});

test.serial('under strict it fails each time, and takes no other route', async (t) => {
  const { peer, region, remote, source, warned } = await setUp(t, {}, { strict: true });
  const failure = { ...code('UNREACHABLE'), message: /cable is out.*strict/ };
  await t.throwsAsync(remote.put(source), failure);
  await t.throwsAsync(remote.put(source), failure);
  await t.throwsAsync(peer.flush(), failure);
  t.false(region.bytes.some(Boolean));
  t.deepEqual(warned, []);
});

test.serial('another failure is not retried, and what left lands before a revoke', async (t) => {
  const { owner, peer, source, travelling } = await setUp(t, {
    serves: 3,
    failure: 'HAWSER_NO_DEVICE',
  });
  const region = owner.allocate(source.byteLength);
  const key = region.export();
  const remote = await peer.attach(key);
  await t.throwsAsync(remote.putPages(source, pages), code('NO_DEVICE'));
  t.is(remote.transport, 'flaky');
  await region.revoke(key);
  region.bytes.fill(0);
  await Promise.all(travelling);
  t.false(region.bytes.some(Boolean));
  await t.throwsAsync(peer.flush(), code('NO_DEVICE'));
});

for (const [cause, expected, act] of [
  ['the owner closed', 'CLOSED', ({ back }) => back.close()],
  ['the region was freed', 'STALE_KEY', ({ region }) => region.free()],
  ['of nothing that the owner did', 'ACCESS_DENIED', () => {}],
]) {
  test.serial(`a get that the device refuses because ${cause} is ${expected}`, async (t) => {
    const sides = await setUp(t, { failure: 'HAWSER_ACCESS_DENIED' });
    const refused = t.throwsAsync(sides.remote.get(sides.source), code(expected));
    await Promise.all([act(sides), refused]);
    t.is(sides.state.tries, 1);
  });
}
