import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { forAll } from '../../../core/test/fuzzing.js';
import { code, opened, pair } from '../api/pair.js';
import { start } from '../api/program.js';
import { pairOver, pattern, ROUTES } from './routes.js';

test('regions are aligned, never overlap, and leave the pool whole', async (t) => {
  const pool = (await opened(t)).pool(1 << 16);
  await forAll(60, fc.array(fc.tuple(fc.nat(9000), fc.nat()), { maxLength: 60 }), async (steps) => {
    const held = [];
    for (const [size, choice] of steps) {
      // With this much free in so few parts, one of them must hold it.
      while (pool.available < (size + 256) * (held.length + 1))
        await held.splice(choice % held.length, 1)[0].free();
      const region = await pool.acquire(size);
      t.deepEqual([region.address % 256n, region.byteLength], [0n, size]);
      const end = (each) => each.address + BigInt(each.byteLength);
      t.false(held.some((each) => each.address < end(region) && region.address < end(each)));
      held.push(region);
    }
    for (const region of held) await region.free();
    await (await pool.acquire(1 << 16)).free();
  });
});

test('those who wait are served in order, and one who gives up lets the next go', async (t) => {
  const pool = (await opened(t)).pool(1024);
  const first = await pool.acquire(768);
  const [order, stop] = [[], new AbortController()];
  const ask = (size, options) => pool.acquire(size, options).then(() => order.push(size));
  const asked = [ask(1024, { signal: stop.signal }), ask(1), ask(512), ask(2)];
  await turn();
  t.deepEqual(order, []);
  stop.abort();
  await t.throwsAsync(asked[0], code('ABORTED'));
  await asked[1];
  await first.free();
  await Promise.all(asked.slice(1));
  t.deepEqual([order, pool.available], [[1, 512, 2], 0]);
  await t.throwsAsync(pool.acquire(1, { timeout: 1 }), code('TIMEOUT'));
});

test('what can never fit is refused, and a pool of any size can be had whole', async (t) => {
  const context = await opened(t);
  const pool = context.pool(1000);
  await t.throwsAsync(pool.acquire(1001), { ...code('OUT_OF_RANGE'), message: /larger pool/ });
  for (const bad of [-1, 0.5, NaN, '1']) {
    await t.throwsAsync(pool.acquire(bad), code('INVALID_ARGUMENT'));
    t.throws(() => context.pool(bad), code('INVALID_ARGUMENT'));
  }
  t.is((await pool.acquire(1000)).bytes.length, 1000);
  t.is(JSON.stringify(pool), '{"byteLength":1000,"available":0}');
  t.is((await context.pool(0).acquire(0)).byteLength, 0);
});

test('freeing a pool, or closing its context, frees its regions and fails its waiters', async (t) => {
  const context = await opened(t);
  for (const end of [(pool) => pool.free(), () => context.close()]) {
    const pool = context.pool(256);
    const { bytes } = await pool.acquire(256);
    const waiting = t.throwsAsync(pool.acquire(1), code('CLOSED'));
    await end(pool);
    await waiting;
    t.is(bytes.length, 0);
    await t.throwsAsync(pool.acquire(1), code('CLOSED'));
  }
});

for (const route of ROUTES) {
  test(`a freed region is not reused while a send still reads it, over ${route}`, async (t) => {
    const { user, peer, back } = await pairOver(t, route);
    const pool = user.pool((16 << 20) + 256);
    const slot = await pool.acquire(16 << 20);
    await slot.write(pattern(16 << 20));
    await pool.acquire(256);
    const sent = peer.send(slot);
    await peer.flush();
    await slot.free();
    const next = pool.acquire(16 << 20).then((region) => region.bytes.fill(0));
    t.is(pool.available, 0);
    t.true((await back.receive()).data.equals(pattern(16 << 20)));
    await Promise.all([sent, next]);
  });
}

test('a region comes back only when a peer that mapped it lets go', async (t) => {
  const { owner, peer } = await pair(t);
  const pool = owner.pool(4096);
  const slot = await pool.acquire(4096);
  const mapping = await (await peer.attach(slot.export())).map();
  await slot.free();
  t.is(pool.available, 0);
  await mapping.free();
  t.is((await pool.acquire(4096)).byteLength, 4096);
});

test('two regions of a pool are known to be one allocation', async (t) => {
  const { owner, peer } = await pair(t);
  const pool = owner.pool(8192);
  const [first, second] = [await pool.acquire(4096), await pool.acquire(4096)];
  const remote = await peer.attach(second.export());
  await remote.put(first, 0, {});
  await t.throwsAsync(remote.put(second.subregion(0, 2048), 1, {}), { message: /overlap/ });
});

test('acquiring and lending make no system call for memory, and no attach', async (t) => {
  const program = async (open, calls) => {
    const { calls: connect, tensor } = await import(calls);
    const [user, owner] = [await open(), await open()];
    const [peer, back] = await Promise.all([user.connect(owner.address), owner.accept()]);
    connect(back, { first: ({ x }) => x.data[0] });
    const pool = user.pool(1 << 20);
    let sum = 0;
    for (let i = 0; i <= 300; i++) {
      if (i === 1) process.kill(process.pid, 0);
      const slot = await pool.acquire(1000 * (i + 1));
      slot.bytes[0] = 1;
      sum += await connect(peer).call('first', { x: tensor(slot, 'uint8', [slot.byteLength]) });
      await slot.free();
    }
    process.kill(process.pid, 0);
    console.log(sum);
    await Promise.all([user.close(), owner.close()]);
  };
  const prefix = ['strace', '-s', '200', '-e', 'trace=kill,mmap,memfd_create,sendmsg,sendto'];
  const { stdout, stderr } = await start(t, program, import.meta.resolve('hawser/calls'), {
    prefix,
  }).ended;
  t.is(stdout, '301\n', stderr);
  const [before, during] = stderr.split(/^kill\(.*/m);
  const costly = /memfd_create|MAP_SHARED|attach|detach|revoke/;
  t.regex(before, /attach/);
  t.notRegex(during, costly);
});
