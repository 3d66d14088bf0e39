import { AsyncLocalStorage } from 'node:async_hooks';
import { tracingChannel } from 'node:diagnostics_channel';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import test from 'ava';
import { inside, makeTwoHosts, obstacle } from '../../../../test/namespaces.js';
import { attached, code, folder, opened, pair, published, warnings } from './pair.js';
import { start } from './program.js';

const small = { settings: { core: { messageWindow: 4096 } } };
const rows = (context) =>
  context
    .pending()
    .map(({ operation, tag, count, waitsFor }) => `${count} ${operation} ${tag}: ${waitsFor}`);

async function until(condition) {
  while (!condition()) await sleep(5);
}

test.serial("a peer's counts are its own, and an owner counts what it serves", async (t) => {
  const { user, owner, peer, back, remote } = await attached(t, 4096, { transports: 'tcp' });
  const other = await user.connect(owner.address);
  await remote.get(Buffer.alloc(100));
  await remote.put(Buffer.alloc(30));
  await remote.fetchAdd(0, 1n);
  await Promise.all([other.send(Buffer.alloc(1 << 20)), owner.receive()]);
  t.like(peer.stats().transports.tcp, { bytes: { get: 100, put: 30, atomic: 8, send: 0 } });
  t.like(other.stats().transports.tcp, { bytes: { get: 0, send: 1 << 20 } });
  const served = {
    served: { get: 1, put: 1, atomic: 1 },
    servedBytes: { get: 100, put: 30, atomic: 8 },
  };
  t.like(back.stats().transports.tcp, served);
  t.like(owner.stats().transports.tcp, served);
  t.like(user.stats().transports.tcp, { served: { get: 0 }, bytes: { get: 100, send: 1 << 20 } });
});

test.serial(
  "a context's totals keep what a departed peer did, and what is received later",
  async (t) => {
    const { owner, peer, back } = await pair(t);
    await Promise.all([peer.send(Buffer.alloc(5)), peer.send(Buffer.alloc(7))]);
    await back.receive();
    t.is(owner.stats().transports.shm.bytes.receive, 5);
    await peer.close();
    await back.closed;
    await back.receive();
    t.is(owner.stats().transports.shm.bytes.receive, 12);
  },
);

test.serial('a full window shows on both sides, and then empties', async (t) => {
  const { user, owner, peer, back } = await pair(t, small);
  const sends = Array.from({ length: 30 }, () => peer.send(Buffer.alloc(128), { tag: 3 }));
  await until(() => back.stats().unreceivedBytes === 16 * 128);
  t.like(peer.stats(), { inFlight: 14, queuedBytes: 14 * 128, windowUsed: 4096, windowSize: 4096 });
  t.deepEqual(rows(user), [
    '14 send 3: the peer to receive earlier messages, which fill its core.messageWindow',
  ]);
  t.deepEqual(rows(owner), ['16 message 3: a receive or a handler here']);
  await Promise.all([...sends, ...sends.map(() => back.receive())]);
  t.like(peer.stats(), { inFlight: 0, queuedBytes: 0 });
  t.deepEqual([...user.pending(), ...owner.pending()], []);
});

test.serial('calls that wait for a pool or a stream are listed', async (t) => {
  const context = await opened(t);
  const ending = new AbortController();
  const { signal } = ending;
  const pool = context.pool(256);
  const part = await pool.acquire(256);
  let finish;
  const calls = [
    pool.acquire(1, { signal }),
    pool.acquire(1, { signal }),
    part.readFrom(new PassThrough(), { signal }),
    context
      .allocate(8)
      .writeTo(new Writable({ write: (_chunk, _encoding, done) => (finish = done) }), { signal }),
  ];
  await until(() => finish);
  t.deepEqual(rows(context), [
    '2 acquire undefined: room in its pool, where a freed part stays until no peer uses it',
    '1 readFrom undefined: its stream',
    '1 writeTo undefined: its stream',
  ]);
  finish();
  ending.abort();
  await Promise.allSettled(calls);
  t.deepEqual(context.pending(), []);
});

test.serial('each kind of waiting call is listed, with what it waits for', async (t) => {
  const { user, peer, remote, region } = await attached(t, 4096, { transports: 'tcp' });
  const ending = new AbortController();
  const { signal } = ending;
  const calls = [
    remote.get(Buffer.alloc(8)),
    peer.send(Buffer.alloc(8), { synchronous: true, signal }),
  ];
  peer.fence();
  calls.push(
    remote.put(Buffer.alloc(8)),
    peer.attach(region.export()),
    peer.flush(),
    peer.receive({ tag: 9, signal }),
    user.connect({ path: join(folder(t), 'absent') }, { wait: true, signal }),
    user.accept({ signal }),
    user.receive({ signal }),
    user.allocate(8).waitUntil(0, '==', 1, { signal }),
  );
  t.deepEqual(
    user.pending().map(({ operation }) => operation),
    [
      'get',
      'send',
      'put',
      'attach',
      'flush',
      'receive',
      'connect',
      'accept',
      'receive',
      'waitUntil',
    ],
  );
  t.like(user.pending()[2], {
    byteLength: 8,
    waitsFor: 'the operations before a fence',
    peer: `${peer.id.slice(0, 8)} on this host`,
  });
  ending.abort();
  await Promise.allSettled(calls);
  await peer.flush().catch(() => {});
  t.deepEqual(user.pending(), []);
});

test.serial('a stall is warned of once, and a receive that waits is none', async (t) => {
  const { peer, back } = await pair(t, { settings: { core: { stallWarning: 20 } } });
  const seen = warnings(t);
  back.receive({ tag: 1 }).catch(() => {});
  const sent = peer.send(Buffer.alloc(8), { synchronous: true });
  await until(() => seen.length > 0);
  await sleep(60);
  t.is(seen.length, 1);
  t.regex(
    seen[0].message,
    /No progress for 20 ms.*\n {2}1 send \(8 bytes\), waiting for the peer to receive it\. The peer is/,
  );
  await Promise.all([sent, back.receive({ tag: 0 })]);
});

test.serial('the chosen signal prints what is pending', async (t) => {
  const waiting = async (open) => {
    const accepted = (await open()).accept();
    process.kill(process.pid, 'SIGUSR2');
    process.on('SIGUSR2', () => process.exit());
    await accepted;
  };
  const { stderr } = await start(t, waiting, undefined, {
    env: { HAWSER_CORE_DUMP_SIGNAL: 'SIGUSR2' },
  }).ended;
  t.regex(
    stderr,
    /^hawser: pending in process \d+:\n {2}1 accept, waiting for a peer to connect\.\n$/,
  );
});

test.serial(
  'operations are traced with their peer and duration, and a dropped put stays harmless',
  async (t) => {
    const { peer, back, remote } = await attached(t, 4096);
    const channel = tracingChannel('hawser:operation');
    const store = new AsyncLocalStorage();
    const events = [];
    const names = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
    const handlers = Object.fromEntries(
      names.map((name) => [
        name,
        (trace) => events.push({ name, ...trace, bound: store.getStore() === trace }),
      ]),
    );
    channel.subscribe(handlers);
    channel.start.bindStore(store);
    await remote.put(Buffer.alloc(8));
    t.deepEqual(
      events.map(({ name }) => name),
      names.slice(0, 4),
    );
    t.true(events[0].bound);
    await remote.getPages(Buffer.alloc(16), {
      pageBytes: 8,
      from: Uint32Array.of(0),
      to: Uint32Array.of(1),
    });
    t.is(await remote.fetchAdd(0, 1), 0);
    await peer.send([Buffer.alloc(2), Buffer.alloc(3)], { tag: 4 });
    await back.receive();
    void remote.put(Buffer.alloc(8), 0, { signal: AbortSignal.abort() });
    await t.throwsAsync(peer.flush(), code('ABORTED'));
    channel.unsubscribe(handlers);
    channel.start.unbindStore(store);
    const ended = events.filter(({ name }) => name === 'asyncEnd');
    t.deepEqual(
      ended.map(({ operation, byteLength, error }) => [operation, byteLength, error?.code]),
      [
        ['put', 8, undefined],
        ['get', 8, undefined],
        ['atomic', 4, undefined],
        ['send', 5, undefined],
        ['receive', 5, undefined],
        ['put', 8, 'HAWSER_ABORTED'],
        ['flush', undefined, 'HAWSER_ABORTED'],
      ],
    );
    t.true(
      ended.every(
        (each) => each.duration >= 0 && each.peer === (each.operation === 'receive' ? back : peer),
      ),
    );
  },
);

test.serial("errors name the peer, and a peer's name stays on its line", async (t) => {
  const [user, owner] = [await opened(t), await opened(t)];
  const peer = await user.connect(owner.address, { name: 'a\nb' });
  const message = /The peer is 'a\\nb' \([\da-f]{8}\) on this host\.$/;
  await t.throwsAsync(peer.receive({ timeout: 0 }), { ...code('TIMEOUT'), message });
  await t.throwsAsync(peer.send(Buffer.alloc(1), { synchronous: true, timeout: 0 }), { message });
  await t.throwsAsync(peer.flush(), { message });
  const region = owner.allocate(8);
  const key = region.export();
  await region.free();
  await t.throwsAsync(peer.attach(key), { ...code('STALE_KEY'), message });
});

test.serial('an explanation prints as a short table, and is still plain data', async (t) => {
  const explanation = (await attached(t, 4096)).peer.explain();
  t.is(inspect(explanation), String(explanation));
  t.regex(
    String(explanation),
    /^Peer [\da-f]{8} on this host\n {2}operation +memory +size +transport +protocol\n/,
  );
  t.regex(String(explanation), /put, get, atomic +host, host +any +shm +direct/);
  t.true(String(explanation).split('\n').length < 20);
  t.deepEqual(structuredClone(explanation), explanation);
});

test.serial('data on the control link is a downgrade, once there is some', async (t) => {
  const [seen, events] = [warnings(t), published(t, 'hawser:downgrade')];
  const { peer } = await pair(t, { transports: 'cuda-ipc' });
  t.deepEqual(seen, []);
  await Promise.all([peer.send(Buffer.alloc(1)), peer.send(Buffer.alloc(1))]);
  t.is(seen.length, 1);
  t.regex(seen[0].message, /Data goes over the control link.*Add shm or tcp/);
  t.like(events, [{ transport: 'control' }]);
});

test.serial("data that goes past a rule's prefer is a downgrade", async (t) => {
  const seen = warnings(t);
  const rules = [{ when: { minSize: '1m' }, prefer: 'tcp' }];
  const { peer, remote } = await attached(t, 1 << 20, { transports: 'shm', rules });
  await remote.put(Buffer.alloc(8));
  t.deepEqual(seen, []);
  await remote.put(Buffer.alloc(1 << 20));
  t.is(seen.length, 1);
  t.regex(
    seen[0].message,
    new RegExp(`^tcp cannot be used as rule 1 prefers.*${peer.id.slice(0, 8)}`),
  );

  const strict = await attached(t, 1 << 20, { transports: 'shm', rules, strict: true });
  await t.throwsAsync(strict.remote.get(Buffer.alloc(1 << 20)), { message: /rule 1 prefers/ });
  await t.throwsAsync(strict.peer.send(Buffer.alloc(1 << 20)), { message: /rule 1 prefers/ });
  const always = await opened(t, { transports: 'shm', rules: [{ prefer: 'tcp' }], strict: true });
  await t.throwsAsync(always.connect(strict.owner.address), { message: /rule 1 prefers/ });
});

(obstacle ? test.serial.skip : test.serial)(
  'between hosts, reports and endpoints get the addresses, the interface and TLS',
  async (t) => {
    const hosts = makeTwoHosts();
    const env = { HAWSER_TCP_TLS_KEY: 'key' };
    const serve = async (open) => {
      const context = await open();
      await context.listen({ port: 7000 }, { secret: 's' });
      await context.receive();
      process.kill(process.pid, 'SIGKILL');
    };
    const call = async (open, contract) => {
      const createEndpoint = ({ socket }) => {
        console.log(JSON.stringify(socket.addresses));
        throw new Error('It only looks.');
      };
      const iface = {
        capabilities: { packets: { maxBytes: 65536 } },
        cost: { latency: 1e6, bandwidth: 1 },
        createEndpoint,
      };
      const { defineProvider, tokens } = await import(contract);
      const register = (container) =>
        container.register(tokens.provider, { useValue: { devices: () => [], open: () => iface } });
      const context = await open({ providers: [defineProvider({ name: 'spy', register })] });
      const peer = await context.connect(
        { host: '10.9.0.1', port: 7000 },
        { secret: 's', wait: true },
      );
      console.log(peer.explain());
      await peer.send(Buffer.alloc(1));
      console.log((await peer.closed).message);
    };
    start(t, serve, undefined, { env, prefix: inside(hosts[0]) });
    const { stdout, stderr } = await start(t, call, import.meta.resolve('hawser/provider'), {
      env,
      prefix: inside(hosts[1]),
    }).ended;
    const lines = stdout.trim().split('\n');
    t.is(stderr, '');
    t.like(JSON.parse(lines[0]), {
      local: { host: '10.9.0.2' },
      remote: { host: '10.9.0.1', port: 7000 },
      interface: 'wire',
      tls: true,
    });
    for (const line of [lines[1], lines.at(-1)])
      t.regex(line, /at 10\.9\.0\.1:7000, from 10\.9\.0\.2 on wire, TLS on/);
  },
);
