import test from 'ava';
import { calls, tensor } from 'hawser/calls';
import { code, opened, pair } from '../api/pair.js';
import { start } from '../api/program.js';
import { deferred, pairOver, pattern, ROUTES } from './routes.js';

const bytes = (source) => tensor(source, 'uint8', [source.byteLength]);

async function served(t, handlers, options, route = 'shm') {
  const sides = await pairOver(t, route);
  calls(sides.back, handlers, options);
  return { ...sides, worker: calls(sides.peer, {}, options) };
}

for (const route of ROUTES) {
  test(`tensors of every size and source go there and back, over ${route}`, async (t) => {
    const { user, worker } = await served(t, { echo: (value) => value }, {}, route);
    const pool = user.pool(8 << 20);
    const kept = [];
    for (const size of [0, 1, 32_768, 32_769, 3_000_001]) {
      const regions = [
        await pool.acquire(size),
        user.allocate(size),
        user.register(Buffer.alloc(size)),
      ];
      for (const [i, region] of regions.entries()) await region.write(pattern(size, i));
      const list = [...regions, pattern(size, 3)].map(bytes);
      kept.push([size, await worker.call('echo', { deep: [{ list }], text: 'é', none: null })]);
      for (const region of regions) await region.free();
    }
    for (const [size, { deep, ...rest }] of kept) {
      t.deepEqual(rest, { text: 'é', none: null });
      deep[0].list.forEach(({ data }, i) => t.true(pattern(size, i).equals(data), `${size} ${i}`));
    }
    t.is(pool.available, pool.byteLength);
  });

  test(`a handler writes into an argument where it is in place, over ${route}`, async (t) => {
    let late;
    const fill = ({ x }) => ((late = x.data.fill(2)), x.inPlace);
    const { user, worker } = await served(t, { fill }, {}, route);
    const slot = await user.pool(1024).acquire(8);
    const inPlace = await worker.call('fill', { x: tensor(slot, 'float32', [2]) });
    t.deepEqual(
      [inPlace, ...slot.view(Float32Array)],
      route === 'shm' ? [true, 2, 2] : [false, 0, 0],
    );
    t.is(late.length, inPlace ? 0 : 2);
    t.false(await worker.call('fill', { x: bytes(Buffer.alloc(1 << 20)) }));
  });

  test(`a result's region is disposed of once it has been copied, over ${route}`, async (t) => {
    const { owner, back, worker } = await served(t, {}, {}, route);
    const pool = owner.pool(1 << 20);
    calls(back, {
      async make(seed, { use }) {
        const out = use(await pool.acquire(1 << 20));
        await out.write(pattern(1 << 20, seed));
        return bytes(out);
      },
    });
    const results = await Promise.all([1, 2, 3].map((seed) => worker.call('make', seed)));
    results.forEach(({ data }, i) => t.true(pattern(1 << 20, i + 1).equals(data)));
  });
}

test('a peer that cannot map is given no key to the rest of a pool', async (t) => {
  const { user, peer, back } = await pairOver(t, 'tcp');
  const pool = user.pool(1 << 20);
  (await pool.acquire(256)).bytes.fill(9);
  const slot = await pool.acquire(100_000);
  slot.bytes.fill(1);
  calls(peer)
    .call('any', bytes(slot))
    .catch(() => {});
  const [{ key }] = JSON.parse((await back.receive()).data.subarray(12)).tensors;
  const remote = await back.attach(key);
  const seen = Buffer.alloc(remote.byteLength);
  await remote.get(seen);
  t.deepEqual([seen.includes(1), seen.includes(9)], [true, false]);
});

test('an argument is passed on in place to a third context', async (t) => {
  const { user, owner, back, worker } = await served(t, {});
  const third = await opened(t);
  const [onward, last] = await Promise.all([owner.connect(third.address), third.accept()]);
  calls(back, { fill: (x) => calls(onward).call('fill', x) });
  calls(last, { fill: (x) => (x.data.fill(7), x.inPlace) });
  const slot = await user.pool(256).acquire(2);
  t.deepEqual([await worker.call('fill', bytes(slot)), ...slot.bytes], [true, 7, 7]);
});

test('each element type has its array, even from a Buffer that is not aligned', async (t) => {
  const { worker } = await served(t, { echo: (value) => value });
  const types = {
    bool: [Uint8Array, 1],
    bfloat16: [Uint16Array, 2],
    float8_e5m2: [Uint8Array, 1],
    int64: [BigInt64Array, 8],
    complex128: [Float64Array, 16],
  };
  for (const [dtype, [Type, width]] of Object.entries(types)) {
    const sent = tensor(pattern(6 * width + 1).subarray(1), dtype, [2, 3]);
    const got = await worker.call('echo', sent);
    t.deepEqual([got.dtype, got.shape, got.memory], [dtype, [2, 3], 'host']);
    t.deepEqual(got.data, new Type(Uint8Array.from(pattern(6 * width + 1).subarray(1)).buffer));
    t.deepEqual(sent.data, got.data);
  }
});

test('either side calls, also from within a handler, and tags keep apart', async (t) => {
  const { peer, back } = await pair(t);
  for (const side of [peer, back])
    calls(side, { down: async (n) => (n ? 1 + (await calls(side).call('down', n - 1)) : 0) });
  calls(back, { down: () => 'other' }, { tag: 5 });
  t.is(await calls(peer).call('down', 9), 9);
  t.is(await calls(peer, {}, { tag: 5 }).call('down'), 'other');
});

test('an exception, an unknown name and a bad result each fail one call', async (t) => {
  const { worker } = await served(t, {
    fail() {
      throw new RangeError('too warm');
    },
    bad: () => ({ n: 1n }),
    nothing() {},
  });
  const error = await t.throwsAsync(worker.call('fail'), {
    ...code('REMOTE'),
    message: /RangeError: too warm/,
  });
  t.like(error.cause, { name: 'RangeError', message: 'too warm' });
  for (const name of ['flail', 'toString', '__proto__'])
    await t.throwsAsync(worker.call(name), { ...code('UNSUPPORTED'), message: /fail, bad/ });
  await t.throwsAsync(worker.call('bad'), { message: /1n, at n,/ });
  t.is(await worker.call('nothing'), null);
});

test('an abort rejects at once, and the region waits for the handler', async (t) => {
  const [started, aborted, finish] = [deferred(), deferred(), deferred()];
  const { user, worker } = await served(t, {
    async slow(_, { signal }) {
      signal.addEventListener('abort', aborted.resolve);
      started.resolve();
      await finish;
      return bytes(pattern(1 << 20));
    },
  });
  const [pool, stop] = [user.pool(256), new AbortController()];
  const slot = await pool.acquire(256);
  const call = worker.call('slow', bytes(slot), { signal: stop.signal });
  await started;
  stop.abort();
  await t.throwsAsync(call, code('ABORTED'));
  await slot.free();
  await aborted;
  t.is(pool.available, 0);
  finish.resolve();
  await pool.acquire(256);
  await t.throwsAsync(worker.call('slow', 0, { signal: stop.signal }), code('ABORTED'));
});

test('handlers run side by side up to the bound, and a waiting call can be given up', async (t) => {
  const [seen, finish] = [[], deferred()];
  const hold = (n) => (seen.push(n), finish);
  const { worker } = await served(t, { hold }, { concurrency: 2 });
  const calling = [0, 1, 2, 3].map((n) => worker.call('hold', n, n === 2 ? { timeout: 10 } : {}));
  await t.throwsAsync(calling.splice(2, 1)[0], code('TIMEOUT'));
  // This is refused without waiting its turn, so the cancel has arrived.
  await t.throwsAsync(worker.call('none'), code('UNSUPPORTED'));
  t.deepEqual(seen, [0, 1]);
  finish.resolve();
  await Promise.all(calling);
  t.deepEqual(seen, [0, 1, 3]);
});

test('what is past a limit is refused at once, and holds nothing', async (t) => {
  const finish = deferred();
  const { user, worker } = await served(
    t,
    { hold: () => finish, size: (x) => x.length ?? 0 },
    { maxBytes: 1 << 20 },
  );
  const nest = (depth, make = (x) => [x]) => Array.from({ length: depth }).reduce(make, 0);
  const pool = user.pool(256);
  const slot = await pool.acquire(1);
  const cycle = [];
  cycle.push(cycle);
  const past = [
    nest(65),
    cycle,
    nest(60, (x) => [x, x]),
    'é'.repeat(600_000),
    Array(1024).fill(bytes(slot)),
    bytes(Buffer.alloc((1 << 20) + 1)),
  ];
  for (const value of past)
    await t.throwsAsync(worker.call('size', [bytes(slot), value]), code('OUT_OF_RANGE'));
  await slot.free();
  t.is(pool.available, 256);
  t.is(await worker.call('size', nest(64)), 1);
  t.is(await worker.call('size', 'x'.repeat(1_000_000)), 1_000_000);

  const held = Array.from({ length: 1024 }, () => worker.call('hold'));
  await t.throwsAsync(worker.call('hold'), code('NO_RESOURCE'));
  finish.resolve();
  await Promise.all(held);
});

test('bad arguments name their cause', async (t) => {
  const { user, peer, worker } = await served(t, { any: () => 0 });
  const invalid = (message) => ({ ...code('INVALID_ARGUMENT'), message });
  t.throws(() => tensor(new Float32Array(5), 'float32', [2, 3]), invalid(/24 bytes.* has 20/));
  t.throws(() => tensor([1], 'uint8', [1]), invalid(/typed array/));
  t.throws(() => tensor(Buffer.of(1), 'byte', [1]), invalid(/uint8/));
  for (const shape of [1, [-1, -1], [0.5, 2], Array(1), Array(33).fill(1)])
    t.throws(() => tensor(Buffer.of(1), 'uint8', shape), invalid(/shape/));
  for (const value of [NaN, new Float32Array(1), user.allocate(1), new Map(), () => {}])
    await t.throwsAsync(worker.call('any', { value }), invalid(/at value/));
  t.throws(() => calls(user), invalid(/Peer/));
  t.throws(() => calls(peer, { tag: 5 }), invalid(/third/));
  t.throws(() => calls(peer, {}, { concurrency: 0 }), invalid(/concurrency/));
  t.throws(() => calls(peer, {}, { tag: -1 }), invalid(/tag/));
  const freed = user.allocate(1);
  await freed.free();
  await t.throwsAsync(worker.call('any', bytes(freed)), code('CLOSED'));
});

test('a dead worker rejects its calls, and frees what they held', async (t) => {
  const context = await opened(t);
  const program = async (open, { address, module }) => {
    const peer = await (await open()).connect(address);
    (await import(module)).calls(peer, { die: () => process.kill(process.pid, 'SIGKILL') });
  };
  start(t, program, { address: context.address, module: import.meta.resolve('hawser/calls') });
  const worker = calls(await context.accept());
  const pool = context.pool(256);
  const slot = await pool.acquire(256);
  const call = worker.call('die', [bytes(slot), bytes(pattern(1 << 20))]);
  await slot.free();
  await t.throwsAsync(call, code('PEER_LOST'));
  await pool.acquire(256);
  await t.throwsAsync(worker.call('die'), code('PEER_LOST'));
  while (context.stats().regions > 1) await new Promise(setImmediate);
});

test("a caller's end aborts its handlers", async (t) => {
  const [started, aborted] = [deferred(), deferred()];
  const wait = (_, { signal }) => (
    signal.addEventListener('abort', aborted.resolve),
    started.resolve(),
    aborted
  );
  const { peer, worker } = await served(t, { wait });
  const call = t.throwsAsync(worker.call('wait'), code('CLOSED'));
  await started;
  await Promise.all([peer.close(), call, aborted]);
});
