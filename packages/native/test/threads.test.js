// Each of the addon's threads, against the JavaScript thread and against workers. These are the
// tests that scripts/sanitize.sh runs under ThreadSanitizer.
import ava from 'ava';
import { play } from '../../fabric/test/scenario.js';
import { ALL_FAKES, test } from '../../fabric/test/on-fakes.js';

/** In a process of its own: two contexts on the main thread, and one in each of two workers. */
async function traffic({ assert, hawser, holds, pair, pattern }, transports, memory, size) {
  const { Worker } = await import('node:worker_threads');
  const { once } = await import('node:events');
  const { near, far, peer } = await pair({ transports });
  const target = far.allocate(3 * size, { memory });
  const key = target.export();
  async function work(url, { transports, memory, size, address, key, part }) {
    const context = await (await import(url)).open({ transports });
    const peer = await context.connect(address);
    const remote = await peer.attach(key);
    const source = context.allocate(size, { memory });
    await source.write(Buffer.alloc(size, part));
    for (let round = 0; round < 3; round++) await remote.put(source, part * size);
    await peer.flush();
    // The second ends with all of it open.
    if (part === 1) await context.close();
    else process.exit();
  }
  const workers = [1, 2].map((part) => {
    const input = JSON.stringify({ transports, memory, size, address: far.address, key, part });
    const script = `(${work})(${JSON.stringify(hawser)}, ${input})`;
    return once(new Worker(script, { eval: true, execArgv: [] }), 'exit');
  });
  const remote = await peer.attach(key);
  for (let round = 0; round < 3; round++) {
    const source = near.allocate(size, { memory });
    await source.write(pattern(round, size));
    await Promise.all([remote.put(source), source.free()]);
    await peer.flush();
  }
  assert.deepEqual(await Promise.all(workers), [[0], [0]]);
  const parts = [pattern(2, size), Buffer.alloc(size, 1), Buffer.alloc(size, 2)];
  await holds(target, Buffer.concat(parts), 'the target');
  return remote.transport;
}

for (const [declare, what, transport, memory, size] of [
  [ava.serial, 'copying and unmapping threads', 'shm', 'host', 16 << 20],
  [ava.serial, "TCP's threads", 'tcp', 'host', 6 << 20],
  [ava.serial, 'waits for the fake GPU', 'cuda-ipc', 'cuda:0', 1 << 20],
  [ava.serial, 'copies on the fake NeuronCores', 'neuron', 'neuron:0', 1 << 20],
  [test, "the fake libfabric's polling thread", 'efa', 'host', 1 << 20],
]) {
  declare(`${what}: workers and the main thread all move the right bytes`, async (t) => {
    const env = { ...ALL_FAKES, FAKE_CUDA_DELAY_US: '3000' };
    t.is((await play({ env }, traffic, transport, memory, size)).value, transport);
  });
}
