// Moments that random faults seldom hit, each brought about on purpose.
import { once } from 'node:events';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import test from 'ava';
import { attached, code, opened, pair, warnings } from '../api/pair.js';
import { startWorker } from '../api/program.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

test.serial(
  'a message is refused if its sender gave up while threads were reading it',
  async (t) => {
    const { user, owner, peer, back } = await pair(t, { transports: 'shm' });
    const [source, target] = [user.allocate(16 << 20), owner.allocate(16 << 20)];
    await Promise.all([peer.send(source), back.receive({ into: target })]);
    source.bytes.fill(1);
    warnings(t);
    const sent = t.throwsAsync(peer.send(source));
    await peer.flush();
    await turn();
    const received = t.throwsAsync(back.receive({ into: target }));
    // The threads start, and the event loop does not get to hear that they have finished.
    for (let i = 0; i < 50; i++) await Promise.resolve();
    const giveUp = new AbortController();
    const closed = t.throwsAsync(peer.close({ signal: giveUp.signal }), code('ABORTED'));
    giveUp.abort();
    await sent;
    source.bytes.fill(2);
    await Promise.all([received, closed, sleep(20)]);
  },
);

test.serial('a plea for credit that crosses its grant fails no receive', async (t) => {
  const { peer, back } = await pair(t, { settings: { core: { messageWindow: 4096 } } });
  const message = Buffer.alloc(1500);
  await Promise.all([peer.send(message), peer.send(message)]);
  await sleep(20);
  // The grant is in the ring, unread, when the sender finds that it has no room.
  const both = [back.receive(), back.receive()];
  await Promise.all([...both, peer.send(message)]);
  await t.throwsAsync(back.receive({ tag: 1, timeout: 1200 }), code('TIMEOUT'));
});

test.serial('a context keeps nothing of a peer that has gone', async (t) => {
  const server = await opened(t);
  async function serve() {
    const client = await opened(t);
    const [near, far] = await Promise.all([client.connect(server.address), server.accept()]);
    await near.send(Buffer.from('unexpected'));
    await near.close();
    await far.closed;
    await far.receive();
    return new WeakRef(far);
  }
  const gone = await serve();
  for (let tries = 0; tries < 20 && gone.deref(); tries++) {
    await sleep(20);
    collect();
  }
  t.is(gone.deref(), undefined);
});

test.serial("the kernel reads a worker's buffer for a peer, but never writes to it", async (t) => {
  const warned = warnings(t);
  async function own(open) {
    const { parentPort } = await import('node:worker_threads');
    const context = await open();
    const region = context.register(new Uint8Array(4096));
    const keys = [region.export(), region.export({ access: 'read' })];
    parentPort.postMessage({ address: context.address, keys });
    await context.receive();
  }
  const [{ address, keys }] = await once(startWorker(t, own), 'message');
  const context = await opened(t);
  const peer = await context.connect(address);
  await (await peer.attach(keys[0])).put(Buffer.from('rope'));
  t.like(context.stats().transports.shm.protocols, { direct: 0, emulated: 1 });
  t.regex(warned[0].message, /A worker's buffers are freed when it ends/);
  const seen = Buffer.alloc(4);
  await (await peer.attach(keys[1])).get(seen);
  t.is(seen.toString(), 'rope');
  t.like(context.stats().transports.shm.protocols, { direct: 1, emulated: 1 });
});

test.serial(
  'timers fire in a loop of calls that take the long way and wait for nothing',
  async (t) => {
    const { user, peer, back, remote } = await attached(t, 8, { transports: 'shm' });
    const [source, { signal }] = [user.allocate(8), new AbortController()];
    back.onMessage(0, () => {});
    for (const call of [
      () => peer.send(source),
      () => remote.fetchAdd(0, 1, { signal }),
      () => peer.flush({ signal }),
    ]) {
      let [fired, calls] = [false, 0];
      setTimeout(() => (fired = true), 1);
      while (!fired && calls++ < 20_000) await call();
      t.true(calls < 20_000, String(call));
    }
  },
);

test.serial(
  'a detached source is refused by code that has been optimised for resizable ones',
  async (t) => {
    const { remote } = await attached(t, 8, { transports: 'shm' });
    for (const Type of [Uint8Array, Float64Array]) {
      const resizable = new Type(
        new ArrayBuffer(8, { maxByteLength: 8 }),
        0,
        8 / Type.BYTES_PER_ELEMENT,
      );
      const plain = new Type(new ArrayBuffer(8));
      for (let round = 0; round < 30; round++) {
        const gone = new Type(new ArrayBuffer(8));
        structuredClone(gone.buffer, { transfer: [gone.buffer] });
        for (let i = 0; i < 3000; i++) await remote.put(i % 2 === 0 ? resizable : plain);
        await t.throwsAsync(remote.put(gone), code('INVALID_ARGUMENT'));
      }
    }
  },
);
