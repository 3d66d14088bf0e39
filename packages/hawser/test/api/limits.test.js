import test from 'ava';
import { freeze } from '../../../../test/freeze.js';
import { code, opened } from './pair.js';
import { start } from './program.js';

const asRoot = process.getuid() === 0 ? test : test.skip;

asRoot('a process that drops its privileges goes on through the rings (needs root)', async (t) => {
  const owner = await opened(t);
  const bytes = Buffer.alloc(3);
  async function write(open, { address, key }) {
    const context = await open({ transports: 'shm' });
    const peer = await context.connect(address);
    const early = await peer.attach(key);
    await early.put(Uint8Array.of(1), 0);
    const trial = context.stats().transports.shm.protocols.direct;
    process.setuid(65_534);
    await early.put(Uint8Array.of(2), 1);
    await (await peer.attach(key)).put(Uint8Array.of(3), 2);
    console.log(JSON.stringify({ trial, ...context.stats().transports.shm.protocols }));
    await context.close();
  }
  const input = { address: owner.address, key: owner.register(bytes).export() };
  const { stdout, stderr } = await start(t, write, input).ended;
  t.deepEqual([...bytes], [1, 2, 3]);
  t.regex(stderr, /Cross-memory attach failed/);
  // Some hosts refuse it even to root.
  const { trial, direct, emulated } = JSON.parse(stdout);
  t.deepEqual([direct, emulated], [trial, 3 - trial]);
});

test('running out of descriptors names the limit, and passes once some are freed', async (t) => {
  const owner = await opened(t);
  async function exhaust(open, { address, key }) {
    const context = await open();
    const peer = await context.connect(address);
    const [regions, errors] = [[], []];
    try {
      for (;;) regions.push(context.allocate(8));
    } catch (error) {
      errors.push(error);
    }
    errors.push(await peer.attach(key).catch((error) => error));
    errors.push(await context.connect(address).catch((error) => error));
    await Promise.all(regions.map((region) => region.free()));
    const { transport } = await peer.attach(key);
    const named = errors.map(({ code, message }) => [code, message.includes('ulimit -n')]);
    console.log(JSON.stringify({ named, transport }));
    await context.close();
  }
  const input = { address: owner.address, key: owner.allocate(8).export() };
  const { stdout } = await start(t, exhaust, input, { prefix: ['prlimit', '--nofile=512'] }).ended;
  t.deepEqual(JSON.parse(stdout), {
    named: Array(3).fill(['HAWSER_NO_RESOURCE', true]),
    transport: 'shm',
  });
});

test('more memory than the host has is refused at once', async (t) => {
  const context = await opened(t);
  t.throws(() => context.allocate(2 ** 50), code('NO_RESOURCE'));
});

test('an operation that times out leaves a stopped peer open, and does not hold up closing', async (t) => {
  const context = await opened(t, { transports: 'tcp' });
  async function offer(open, address) {
    const own = await open();
    await (await own.connect(address)).send(Buffer.from(own.allocate(8).export()));
  }
  const { child } = start(t, offer, context.address);
  const { peer, data } = await context.receive();
  const remote = await peer.attach(data.toString());
  await freeze(child);
  await t.throwsAsync(remote.get(Buffer.alloc(8), 0, { timeout: 10 }), code('TIMEOUT'));
  await t.notThrowsAsync(context.close());
  t.is(await peer.closed, undefined);
});
