import test from 'ava';
import { HawserError, open } from 'hawser';
import { defineProvider, tokens } from 'hawser/provider';
import { flakyProvider } from './flaky.js';
import { attached, code, opened, pair, published, warnings } from './pair.js';
import { start } from './program.js';

const used = (context) =>
  Object.entries(context.stats().transports)
    .filter(([, { operations }]) => Object.values(operations).some(Boolean))
    .map(([name]) => name);

test.serial('stats and events count each operation once, with its bytes', async (t) => {
  const { user, owner, peer, back, remote } = await attached(t, 1 << 20, { transports: 'shm' });
  const events = published(t, 'hawser:operation');
  await remote.put(Buffer.alloc(8));
  await remote.put(Buffer.alloc(1 << 20));
  await remote.get(Buffer.alloc(16));
  await remote.swap(0, 1);
  await peer.send(Buffer.alloc(3));
  await back.receive();
  t.like(user.stats(), { peers: 1, regions: 0 });
  t.like(user.stats().transports.shm, {
    operations: { put: 2, get: 1, atomic: 1, send: 1, receive: 0 },
    bytes: { put: 8 + (1 << 20), get: 16, atomic: 4, send: 3 },
    protocols: { direct: 4, emulated: 0, eager: 1 },
    errors: 0,
  });
  t.like(owner.stats(), { regions: 1, transports: { shm: { bytes: { receive: 3 } } } });
  t.deepEqual(
    events.map(({ operation }) => operation),
    ['put', 'put', 'get', 'atomic', 'send', 'receive'],
  );
  t.deepEqual(events[2], {
    transport: 'shm',
    operation: 'get',
    protocol: 'direct',
    byteLength: 16,
  });
});

test.serial("a failure is counted and published, and a caller's mistake is not", async (t) => {
  const { user, region, remote } = await attached(t, 8);
  const events = published(t, 'hawser:error');
  await t.throwsAsync(remote.get(Buffer.alloc(9)));
  await region.free();
  const error = await t.throwsAsync(remote.get(Buffer.alloc(8)), code('STALE_KEY'));
  t.deepEqual(events, [{ transport: 'shm', operation: 'get', error }]);
  t.like(user.stats().transports.shm, { errors: 1, operations: { get: 0 } });
});

test.serial('a failure that no flush reported warns at close', async (t) => {
  const warned = warnings(t);
  const { peer, region, remote } = await attached(t, 8);
  await region.free();
  void remote.put(Buffer.alloc(8));
  await peer.close();
  t.like(warned, [code('STALE_KEY')]);
});

test.serial('peers are published as they come and go', async (t) => {
  const events = published(t, 'hawser:peer');
  const { peer } = await pair(t);
  await peer.close();
  const ours = events.filter((event) => event.peer === peer).map(({ event }) => event);
  t.deepEqual(ours, ['connected', 'closed']);
});

test.serial('long messages from one region share one attachment', async (t) => {
  const { user, owner, peer, back } = await pair(t);
  const source = user.allocate(1 << 20);
  for (let i = 0; i < 3; i++) await Promise.all([peer.send(source), back.receive()]);
  t.deepEqual(owner.stats().transports.shm.cache, { hits: 2, misses: 1, evictions: 0 });
});

test.serial('a rule steers operations from its size on, and explain says so', async (t) => {
  const rules = [{ when: { operation: 'put', minSize: 1000 }, prefer: ['tcp'] }];
  const { user, peer, remote } = await attached(t, 4096, { rules, transports: 'shm,tcp' });
  const explanation = peer.explain();
  const puts = explanation.regions[0].routes.filter(
    ({ operation, local }) => operation === 'put' && local === 'host',
  );
  t.like(puts, [
    { minBytes: 0, maxBytes: 999, transport: 'shm', protocol: 'direct' },
    { minBytes: 1000, transport: 'tcp', rejected: { shm: 'Rule 1 prefers another.' } },
  ]);
  t.regex(explanation.transports.find(({ name }) => name === 'cuda-ipc').reason, /transports/);
  t.deepEqual(JSON.parse(JSON.stringify(explanation)), explanation);
  await remote.put(Buffer.alloc(999));
  await remote.put(Buffer.alloc(1000));
  const { shm, tcp } = user.stats().transports;
  t.deepEqual([shm.bytes.put, tcp.bytes.put], [999, 1000]);
});

test.serial('with no transport of packets, the control link carries them', async (t) => {
  const { user, peer, back } = await pair(t, { ...flakyProvider().options, transports: 'flaky' });
  await peer.send(Buffer.from('hello'));
  t.is((await back.receive()).data.toString(), 'hello');
  t.deepEqual(used(user), ['control']);
});

test.serial(
  'a region that cannot be reached directly warns once, or fails if strict',
  async (t) => {
    const warned = warnings(t);
    const settings = { shm: { crossMemoryAttach: false } };
    const { owner, peer } = await pair(t, { settings });
    const key = owner.register(Buffer.alloc(8)).export();
    await peer.attach(key);
    await peer.attach(key);
    t.is(warned.length, 1);
    t.regex(warned[0].message, /crossMemoryAttach is off/);
    t.like(peer.explain().regions[0].routes[0], { transport: 'shm', protocol: 'emulated' });
    const strict = await (await opened(t, { settings, strict: true })).connect(owner.address);
    await t.throwsAsync(strict.attach(key), { ...code('UNSUPPORTED'), message: /strict/ });
  },
);

test.serial('absent hardware is news only to those who named it', async (t) => {
  const warned = warnings(t);
  const fail = () => {
    throw new HawserError('HAWSER_NO_DEVICE', 'Plug one in.');
  };
  const useValue = { devices: fail, open: fail };
  const register = (container) => container.register(tokens.provider, { useValue });
  const providers = [defineProvider({ name: 'absent', register })];
  const { peer } = await pair(t, { providers, strict: true });
  t.is(peer.explain().transports.find(({ name }) => name === 'absent').reason, 'Plug one in.');
  t.deepEqual(warned, []);
  await opened(t, { providers, transports: 'absent,shm' });
  t.like(warned, [code('NO_DEVICE')]);
  await t.throwsAsync(open({ providers, transports: 'absent', strict: true }), code('NO_DEVICE'));
});

test.serial(
  "a provider's own fallback warns once and is explained, or throws if strict",
  async (t) => {
    const warned = warnings(t);
    const [lenient, strict] = [flakyProvider(), flakyProvider()];
    const { peer } = await pair(t, lenient.options, { ...lenient.options });
    const reason = new HawserError('HAWSER_UNSUPPORTED', 'The driver is old.');
    for (let i = 0; i < 2; i++) lenient.state.fallbacks.report('for pages', reason);
    t.is(warned.length, 1);
    t.deepEqual(peer.explain().fallbacks, [
      { transport: 'flaky', occasion: 'for pages', reason: reason.message },
    ]);
    await opened(t, { ...strict.options, strict: true });
    t.throws(() => strict.state.fallbacks.report('for pages', reason), code('UNSUPPORTED'));
  },
);

test.serial('NODE_DEBUG=hawser tells of peers, and shows no address', async (t) => {
  const { address } = await opened(t);
  const visit = async (open, to) => (await (await open()).connect(to)).close();
  const { stderr } = await start(t, visit, address, { env: { NODE_DEBUG: 'hawser' } }).ended;
  t.regex(stderr, /HAWSER \d+: peer \w+ connected; messages go by shm\n.*closed/);
  t.false(stderr.includes(address.split('.')[2]));
});
