import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { open } from 'hawser';
import { code, opened } from './pair.js';
import { start, startWorker } from './program.js';

/** An unreferenced timer fires only if something else keeps the process alive until then. */
async function holdsProcess(open, { address, what, unref }) {
  const context = await open();
  const region = context.allocate(8);
  if (what === 'a peer') await context.connect(address);
  if (what === 'a listener') await context.listen({ host: '127.0.0.1', port: 0 });
  if (what === 'an accept') void context.accept();
  if (what === 'a receive') void context.receive();
  if (what === 'a waitUntil') void region.waitUntil(0, '==', 1);
  const held = unref ? 'kept in spite of unref' : 'kept';
  const look = () => (console.log(held), process.exit());
  if (unref) context.unref();
  setTimeout(look, unref ? 30_000 : 300).unref();
}

for (const what of ['a peer', 'a listener', 'an accept', 'a receive', 'a waitUntil']) {
  test.serial(`${what} keeps the process alive, until unref`, async (t) => {
    const { address } = await opened(t);
    const run = (unref) => start(t, holdsProcess, { address, what, unref }).ended;
    t.like(await Promise.all([run(false), run(true)]), [
      { status: 0, stdout: 'kept\n' },
      { status: 0, stdout: '' },
    ]);
  });
}

test.serial('a bare context, or one whose peer has closed, lets the process exit', async (t) => {
  const { address } = await opened(t);
  async function leave(open, to) {
    await open();
    await (await (await open()).connect(to)).close();
    setTimeout(() => process.exit(1), 30_000).unref();
  }
  t.deepEqual(await start(t, leave, address).ended, { status: 0, stdout: '', stderr: '' });
});

test.serial('an idle context with a waiting receive lets the event loop sleep', async (t) => {
  const [a, b] = [await opened(t), await opened(t)];
  const peer = await a.connect(b.address);
  const received = b.receive();
  await sleep(50);
  const before = performance.eventLoopUtilization();
  await sleep(200);
  t.true(performance.eventLoopUtilization(before).idle > 0);
  await peer.send(Buffer.from('up'));
  t.is((await received).byteLength, 2);
});

test.serial('closing gives back every descriptor and mapping', async (t) => {
  const held = () => ({
    descriptors: readdirSync('/proc/self/fd').length,
    mappings: readFileSync('/proc/self/maps', 'utf8').split('memfd:hawser').length,
  });
  async function cycle() {
    const [a, b] = [await open(), await open()];
    const peer = await a.connect(b.address);
    const remote = await peer.attach(b.allocate(1 << 20).export());
    await remote.put((await remote.map()).bytes.slice(0, 8));
    await Promise.all([peer.send(a.allocate(1 << 20)), b.receive()]);
    await Promise.all([a.close(), b.close()]);
  }
  await cycle();
  const before = held();
  for (let round = 0; round < 5; round++) await cycle();
  const leaks = () => Object.entries(held()).filter(([name, count]) => count > before[name]);
  for (let tries = 0; tries < 200 && leaks().length > 0; tries++) await sleep(25);
  t.deepEqual(leaks(), []);
});

test.serial('two worker threads move data between themselves', async (t) => {
  async function own(open) {
    const { parentPort } = await import('node:worker_threads');
    const context = await open();
    const region = context.allocate(1 << 20);
    parentPort.postMessage({ address: context.address, key: region.export() });
    await context.receive();
    parentPort.postMessage(region.bytes.every((byte) => byte === 9));
    await context.close();
  }
  async function write(open, { address, key }) {
    const peer = await (await open()).connect(address);
    await (await peer.attach(key)).put(Buffer.alloc(1 << 20, 9), 0, { notify: {} });
  }
  const owner = startWorker(t, own);
  const exits = [once(owner, 'exit')];
  const [offer] = await once(owner, 'message');
  exits.push(once(startWorker(t, write, offer), 'exit'));
  t.deepEqual(await once(owner, 'message'), [true]);
  t.deepEqual(await Promise.all(exits), [[0], [0]]);
});

test.serial('a worker that is terminated amid copies is a lost peer, and no more', async (t) => {
  const context = await opened(t);
  const region = context.allocate(32 << 20);
  async function flood(open, { address, key }) {
    const own = await open();
    const remote = await (await own.connect(address)).attach(key);
    const source = own.allocate(remote.byteLength);
    source.bytes.fill(1);
    for (;;) await remote.put(source);
  }
  const worker = startWorker(t, flood, { address: context.address, key: region.export() });
  const peer = await context.accept();
  await region.waitUntil(0, '!=', 0);
  await worker.terminate();
  t.like(await peer.closed, code('PEER_LOST'));
  await t.notThrowsAsync(region.free());
});
