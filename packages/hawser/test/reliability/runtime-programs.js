// What the tests of the host runtime do in another process.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { openSubject } from './open-subject.js';
import { expectBytes, pattern } from './pattern.js';
import { coreSettings, Traffic } from './traffic.js';

async function connected(subject, core) {
  const contexts = [await openSubject(subject, core), await openSubject(subject, core)];
  const peers = await Promise.all([contexts[0].connect(contexts[1].address), contexts[1].accept()]);
  return { contexts, peers, close: () => Promise.all(contexts.map((each) => each.close())) };
}

/** Nothing but the library holds the sources, regions and remote regions of these operations. */
export async function collectUnderLoad({ subject, rounds }) {
  const { contexts, peers, close } = await connected(subject);
  const size = 1 << 20;
  const memory = subject.device ?? 'host';
  async function once(i) {
    const key = contexts[1].register(pattern(i, size).slice()).export();
    const target = contexts[1].allocate(size, { memory });
    const [reading, writing] = await Promise.all(
      [key, target.export()].map((each) => peers[0].attach(each)),
    );
    const [got, put] = [new Uint8Array(size), new Uint8Array(size)];
    void writing.put(pattern(i + 1, size).slice(), 0, { notify: { tag: 1 } });
    void peers[0].send(contexts[0].register(pattern(i + 2, size).slice()), { tag: 2 });
    const all = [reading.get(got), peers[1].receive({ tag: 1 }), peers[1].receive({ tag: 2 })];
    for (let turns = 0; turns < 3; turns++) await turn(gc());
    const [, , { data }] = await Promise.all(all);
    await target.read(put);
    for (const [n, bytes] of [got, put, data].entries())
      expectBytes(bytes, pattern(i + n, size), `operation ${n}`);
    await target.free();
  }
  for (let i = 0; i < rounds; i++) await once(i);
  await close();
}

const SIZE = 3 << 20;

/** Each gives a view, and the function that takes its memory away. */
const removals = {
  transferred() {
    const buffer = new ArrayBuffer(SIZE);
    const remove = () => new Uint8Array(structuredClone(buffer, { transfer: [buffer] })).fill(0);
    return [new Uint8Array(buffer), remove];
  },
  shrunk() {
    const buffer = new ArrayBuffer(SIZE, { maxByteLength: SIZE });
    return [new Uint8Array(buffer), () => buffer.resize(1)];
  },
  freed(context) {
    const region = context.allocate(SIZE);
    return [region.bytes, () => void region.free()];
  },
};

/** Each operation fails or is right, and the peer goes on. Gives how many failed. */
export async function removeBuffers({ subject, delays }) {
  const { contexts, peers, close } = await connected(subject);
  const region = contexts[1].allocate(SIZE, { memory: subject.device ?? 'host' });
  const remote = await peers[0].attach(region.export());
  const [expected, actual] = [pattern(1, SIZE), new Uint8Array(SIZE)];
  const operations = {
    async put(view) {
      await remote.put(view);
      await peers[0].flush();
      await region.read(actual);
      expectBytes(actual, expected, 'a put');
    },
    get: (view) => remote.get(view),
    async send(view) {
      const [received] = await all(peers[1].receive(), peers[0].send(view));
      expectBytes(received.data, expected, 'a message');
    },
    receive: (into) => all(peers[0].receive({ into }), peers[1].send(region)),
  };
  let failures = 0;
  for (const removal of Object.values(removals)) {
    for (const operation of Object.values(operations)) {
      for (const delay of delays) {
        await region.write(new Uint8Array(SIZE));
        const [view, remove] = removal(contexts[0]);
        view.set(expected);
        const outcome = operation(view).catch((error) => error);
        for (let turns = 0; turns < delay; turns++) await turn();
        remove();
        const error = await outcome;
        if (!(error instanceof Error)) continue;
        if (!['HAWSER_INVALID_ARGUMENT', 'HAWSER_TRUNCATED'].includes(error.code)) throw error;
        failures++;
        await Promise.allSettled(peers.map((peer) => peer.flush()));
      }
    }
  }
  await operations.put(expected);
  await close();
  return failures;

  /** If one side fails before the two are matched, the other must be let go. */
  async function all(receiving, sending) {
    let over = false;
    const release = async () => {
      if (await receiving.then(() => false, Boolean)) {
        for (; !over; await sleep(1)) for (const peer of peers) peer.discard(0);
      }
    };
    void release();
    return Promise.all([receiving, sending.finally(() => (over = true))]).finally(() =>
      Promise.allSettled([receiving, sending]),
    );
  }
}

/** Workers end amid traffic with this thread, in each way by turns. */
export async function endWorkers({ subject, seeds }) {
  for (const seed of seeds) {
    const context = await openSubject(subject, coreSettings(seed));
    const how = ['terminate', 'exit', 'throw'][seed % 3];
    const worker = new Worker(new URL('runtime-worker.js', import.meta.url), {
      workerData: { subject, seed, address: context.address },
      execArgv: [],
    });
    const errors = [];
    const exited = new Promise((resolve) => worker.on('exit', resolve));
    worker.on('error', ({ message }) => errors.push(message));
    const [peer] = await Promise.all([context.accept(), once(worker, 'message')]);
    const traffic = new Traffic(context, peer, subject, seed, 0);
    await sleep((seed * 7) % 40);
    if (how === 'terminate') void worker.terminate();
    else worker.postMessage(how);
    await exited;
    assert.deepEqual(errors, how === 'throw' ? ['On purpose'] : []);
    assert.equal((await peer.closed)?.code, 'HAWSER_PEER_LOST');
    for (const error of [...(await traffic.finish()), ...(await traffic.clear())]) {
      if (!['HAWSER_PEER_LOST', 'HAWSER_STALE_KEY', 'HAWSER_CLOSED'].includes(error.code))
        throw error;
    }
    await context.close();
  }
}

/** The descriptors that a child finds open, beyond those that it would have had anyway. */
export async function inherited({ subject }) {
  const list = () => execFileSync('ls', ['/proc/self/fd']).toString().split('\n');
  // In some builds, Node's resolver opens /dev/urandom as it loads, and lets that be inherited.
  await import('node:dns');
  const before = list();
  const { contexts, peers, close } = await connected(subject);
  await contexts[0].listen({ host: '127.0.0.1', port: 0 });
  for (const memory of ['host', subject.device ?? 'host']) {
    const remote = await peers[0].attach(contexts[1].allocate(8, { memory }).export());
    await remote.put(Uint8Array.of(1));
  }
  await peers[0].flush();
  const after = list();
  await close();
  return after.filter((number) => !before.includes(number));
}
