import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { attached, code, folder, opened, pair } from './pair.js';
import { start } from './program.js';

const host = '127.0.0.1';

async function talks(t, from, to) {
  await from.send(Buffer.from('hello'));
  t.is((await to.receive()).data.toString(), 'hello');
}

test('contexts that connect to each other at once hold the two ends of one connection', async (t) => {
  for (let round = 0; round < 8; round++) {
    const [a, b] = [await opened(t), await opened(t)];
    const [ab, ba] = await Promise.all([a.connect(b.address), b.connect(a.address)]);
    await talks(t, ab, ba);
    await talks(t, ba, ab);
    t.deepEqual([a.stats().peers, b.stats().peers], [1, 1]);
  }
});

test('a context can connect to itself', async (t) => {
  const context = await opened(t);
  await talks(t, await context.connect(context.address), await context.accept());
});

test('iteration gives each peer with its name, and ends at close', async (t) => {
  const [owner, user] = [await opened(t), await opened(t)];
  for (const name of ['one', 'two'])
    await talks(t, await user.connect(owner.address, { name }), owner);
  const names = [];
  for await (const { name } of owner) if (names.push(name) === 2) await owner.close();
  t.deepEqual(names, ['one', 'two']);
});

test("an orderly close resolves both sides' `closed` with nothing", async (t) => {
  const { peer, back } = await pair(t);
  const waiting = t.throwsAsync(back.receive(), code('CLOSED'));
  await peer.close();
  await waiting;
  t.deepEqual(await Promise.all([peer.closed, back.closed]), [undefined, undefined]);
});

test('an orderly close is no death, even before the control link has told of it', async (t) => {
  const { owner, remote } = await attached(t, 8);
  await owner.close();
  await t.throwsAsync(remote.get(Buffer.alloc(8)), code('CLOSED'));
});

test('a path without a secret is for this user alone, and goes with its listener', async (t) => {
  const path = join(folder(t), 'socket');
  const [owner, user] = [await opened(t), await opened(t)];
  const listener = await owner.listen({ path });
  t.is(lstatSync(path).mode & 0o777, 0o600);
  await t.throwsAsync(user.listen({ path }), code('NO_RESOURCE'));
  const peer = await user.connect({ path });
  await listener.close();
  t.is(lstatSync(path, { throwIfNoEntry: false }), undefined);
  await talks(t, peer, await owner.accept());
});

test('a file that is not a socket is left alone', async (t) => {
  const path = join(folder(t), 'notes');
  writeFileSync(path, 'mine');
  await t.throwsAsync((await opened(t)).listen({ path }), code('INVALID_ARGUMENT'));
  t.is(readFileSync(path, 'utf8'), 'mine');
});

test('a secret is required where one was given, and a port always has one', async (t) => {
  const [owner, user] = [await opened(t), await opened(t)];
  const path = join(folder(t), 'socket');
  await owner.listen({ path }, { secret: 'right' });
  const { port, address } = await owner.listen({ host, port: 0 });
  await t.throwsAsync(user.connect({ path }), code('ACCESS_DENIED'));
  await t.throwsAsync(user.connect({ path }, { secret: 'wrong' }), code('ACCESS_DENIED'));
  await t.throwsAsync(user.connect({ host, port }), code('ACCESS_DENIED'));
  t.is(owner.stats().peers, 0);
  await talks(t, await user.connect({ path }, { secret: Buffer.from('right') }), owner);
  await talks(t, await user.connect(address), owner);
});

test('peers on one host that meet at a port move to shared memory', async (t) => {
  const [owner, user] = [await opened(t), await opened(t)];
  const peer = await user.connect((await owner.listen({ host, port: 0 })).address);
  t.is(peer.explain().locality, 'local');
  t.is((await peer.attach(owner.allocate(8).export())).transport, 'shm');
});

test('a connect that waits ends at its timeout, its signal or a close', async (t) => {
  const [user, place] = [await opened(t), { path: join(folder(t), 'socket') }];
  await t.throwsAsync(user.connect(place), code('UNREACHABLE'));
  await t.throwsAsync(user.connect(place, { wait: true, timeout: 20 }), code('TIMEOUT'));
  const signal = AbortSignal.timeout(20);
  await t.throwsAsync(user.connect(place, { wait: true, signal }), code('ABORTED'));
  await Promise.all([
    t.throwsAsync(user.connect(place, { wait: true }), code('CLOSED')),
    user.close(),
  ]);
});

async function freePort(t) {
  const listener = await (await opened(t)).listen({ host, port: 0 });
  await listener.close();
  return listener.port;
}

for (const [name, find] of Object.entries({
  path: async (t) => ({ path: join(folder(t), 'socket') }),
  port: async (t) => ({ host, port: await freePort(t) }),
})) {
  test.serial(`a listener at a ${name} may start last, be killed and restart`, async (t) => {
    const [user, place] = [await opened(t), await find(t)];
    const keys = [];
    for (let life = 0; life < 2; life++) {
      const connecting = user.connect(place, { secret: 's', wait: true });
      const { child } = start(t, serveKey, place);
      const peer = await connecting;
      keys.unshift((await peer.receive()).data.toString());
      t.is((await peer.attach(keys[0])).byteLength, 8);
      if (life > 0) await t.throwsAsync(peer.attach(keys[1]), code('STALE_KEY'));
      child.kill('SIGKILL');
      t.like(await peer.closed, code('PEER_LOST'));
    }
  });
}

async function serveKey(open, place) {
  const context = await open();
  await context.listen(place, { secret: 's' });
  for await (const peer of context) await peer.send(Buffer.from(context.allocate(8).export()));
}

test('a caller may be killed and come back, as a new peer', async (t) => {
  const owner = await opened(t);
  const { address } = await owner.listen({ path: join(folder(t), 'socket') });
  const ids = new Set();
  for (let life = 0; life < 2; life++) {
    const { child } = start(t, async (open, to) => (await open()).connect(to), address);
    const peer = await owner.accept();
    ids.add(peer.id);
    child.kill('SIGKILL');
    t.like(await peer.closed, code('PEER_LOST'));
  }
  t.is(ids.size, 2);
});

test('a context without the addon and one with it reach each other, whoever calls', async (t) => {
  const context = await opened(t);
  async function callAndAnswer(open, address) {
    const [caller, answerer] = [await open(), await open()];
    await (await caller.connect(address)).send(Buffer.from(answerer.address));
    await (await answerer.accept()).send(Buffer.from(answerer.allocate(8).export()));
  }
  start(t, callAndAnswer, context.address, { flags: ['--no-addons'] });
  const peer = await context.connect((await context.receive({ timeout: 30_000 })).data.toString());
  const remote = await peer.attach((await peer.receive()).data.toString());
  t.is(remote.transport, 'tcp');
  t.deepEqual([await remote.fetchAdd(0, 2), await remote.fetchAdd(0, 2)], [0, 2]);
});
