// What libfabric, CUDA, Neuron and Gaudi ask of a caller, as the fakes have it from their sources.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import ava from 'ava';
import { ALL_FAKES, onFakes, test } from '../../fabric/test/on-fakes.js';
import { noHeaders } from '../../fabric/test/libraries.js';
import { play } from '../../fabric/test/scenario.js';
import { prepareSuite } from '../../hawser/dist/conformance.js';
import { fakeEnv } from '../../native/test/fakes/aws.js';

const hawser = new URL('../../hawser/dist/index.js', import.meta.url).href;
const cli = fileURLToPath(new URL('cli/main.js', hawser));
const canUnshare = spawnSync('unshare', ['--map-root-user', '--mount', 'true']).status === 0;
const withNamespaces = canUnshare && !noHeaders ? test : ava.serial.skip;

async function putInto({ pair, region, pattern, holds }, kind, size) {
  const { near, far, peer } = await pair({ strict: true });
  const [source, target] = [near.allocate(size), region(far, kind, size)];
  await source.write(pattern(1, size));
  await (await peer.attach(target.export())).put(source);
  await peer.flush();
  await holds(target, pattern(1, size), 'the target');
}

const CANNOT_WRITE = { FAKE_FABRIC_RDMA: 'read' };
const OLD_AND_CANNOT_WRITE = { ...CANNOT_WRITE, FAKE_FABRIC_VERSION: '2.1' };

for (const [title, env, kind, size] of [
  ['Gaudi memory is found inside the dma-buf of all its HBM', {}, 'synapse', 100_000],
  ['a short put reaches Gaudi memory on NICs that cannot write', CANNOT_WRITE, 'synapse', 100],
  ['on such NICs, libfabric 2.1 takes a long put', OLD_AND_CANNOT_WRITE, 'host', 1 << 20],
  ['on such NICs, libfabric 2.1 takes a put into CUDA memory', OLD_AND_CANNOT_WRITE, 'cuda', 100],
  ["Neuron's driver is left no descriptor to free", {}, 'neuron', 100_000],
]) {
  test(title, (t) => t.notThrowsAsync(onFakes(env, putInto, kind, size)));
}

test("the owner of Gaudi memory reads a put's scattered pages, in several requests", async (t) => {
  const { value } = await onFakes(CANNOT_WRITE, async ({ pair, region, pattern, holds }) => {
    const [count, pageBytes] = [5000, 4];
    const { near, far, peer } = await pair({ strict: true });
    const size = count * pageBytes;
    const [source, target] = [near.allocate(size), region(far, 'synapse', size)];
    await source.write(pattern(1, size));
    const from = Uint32Array.from({ length: count }, (_, i) => i);
    const to = from.toReversed();
    await (await peer.attach(target.export())).putPages(source, { pageBytes, from, to });
    const reversed = new Uint32Array(new Uint8Array(pattern(1, size)).buffer).reverse();
    await holds(target, Buffer.from(reversed.buffer), 'the target');
    return near.stats().transports.efa.protocols.emulated;
  });
  t.is(value, 0);
});

test('Gaudi memory is refused on a libfabric that takes no dma-buf', async (t) => {
  const { value } = await onFakes(
    { FAKE_FABRIC_VERSION: '1.19' },
    async ({ open, region, outcome }) => {
      const context = await open();
      return outcome(() => region(context, 'synapse', 8));
    },
  );
  t.regex(value.message, /Install 1\.20 or later/);
});

for (const [FAKE_FABRIC_VERSION, enforced] of [
  ['2.4', false],
  ['2.5', true],
]) {
  test(`hawser info knows whether libfabric ${FAKE_FABRIC_VERSION} enforces a read-only key`, async (t) => {
    const env = { ...ALL_FAKES, FAKE_FABRIC_VERSION };
    const { value } = await play({ env }, async (stage) => {
      const link = await stage.pair();
      const key = link.far.allocate(8).export({ access: 'read' });
      return (await stage.rawAccess(stage, link, key)).write();
    });
    t.is(value, enforced ? 'HAWSER_ACCESS_DENIED' : 'ok');
    const { stdout } = spawnSync(process.execPath, [cli, 'info'], { env, encoding: 'utf8' });
    t.is(stdout.includes('does not enforce read-only keys'), !enforced);
  });
}

test('efa-direct carries puts between libfabric 2.3 and 2.4', async (t) => {
  const on = (FAKE_FABRIC_VERSION) => ({ env: { ...fakeEnv('fabric'), FAKE_FABRIC_VERSION } });
  const options = { transports: 'efa', strict: true };
  const sides = { origin: on('2.3'), target: on('2.4') };
  const suite = await prepareSuite({ module: hawser, transport: 'efa', options, ...sides });
  t.teardown(() => suite.close());
  const waits = suite.checks.filter(({ name }) => name.includes('waitUntil'));
  t.true(waits.length > 0);
  for (const { run } of waits) await t.notThrowsAsync(run);
});

withNamespaces('libfabric finds a libnrt that is only in its own folder', async (t) => {
  const script =
    'mount -t tmpfs none /opt && mkdir -p /opt/aws/neuron && ln -s "$0" /opt/aws/neuron/lib && exec "$@"';
  const prefix = [
    'unshare',
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    script,
    fakeEnv('neuron').LD_LIBRARY_PATH,
  ];
  await t.notThrowsAsync(play({ env: fakeEnv('fabric'), prefix }, putInto, 'neuron', 100_000));
});

for (const [title, memory, expected] of [
  ['with host memory', 'host', []],
  ['with the second GPU', 'cuda:1', ['context 1']],
]) {
  test(`${title}, libfabric's start leaves no context on the first GPU`, async (t) => {
    const body = async ({ open, log }, memory) => {
      process.env.FAKE_CUDA_LOG = process.env.FAKE_LOG;
      const [near, far] = [await open({ transports: 'efa' }), await open({ transports: 'efa' })];
      near.allocate(8, { memory });
      await near.connect(far.address);
      return log().filter((line) => line.startsWith('context'));
    };
    t.deepEqual((await onFakes({}, body, memory)).value, expected);
  });
}

for (const [title, env, expected] of [
  ["CUDA's dma-buf is made for PCIe", {}, 'dma-buf over PCIe'],
  [
    'or plainly where the driver refuses that',
    { FAKE_CUDA_FAIL: 'cuMemGetHandleForAddressRange:1:1' },
    'dma-buf',
  ],
]) {
  test(title, async (t) => {
    const { log } = await onFakes(env, async ({ open }) => {
      process.env.FAKE_CUDA_LOG = process.env.FAKE_LOG;
      (await open({ transports: 'efa' })).allocate(8, { memory: 'cuda' });
    });
    t.deepEqual(
      log.filter((line) => line.startsWith('dma-buf')),
      [expected],
    );
  });
}

for (const [fabric, FAKE_FABRIC_VERSION, waits] of [
  ['efa-direct', '2.2', false],
  ['efa-direct', '2.3', true],
  ['efa', '2.4', false],
  ['efa', '2.5', true],
]) {
  const how = waits ? 'its completion descriptor' : 'the control link';
  test(`on ${fabric} of libfabric ${FAKE_FABRIC_VERSION}, an idle peer is woken by ${how}`, async (t) => {
    const body = async ({ pair, sleep, log }, fabric, waits) => {
      const { peer, back } = await pair({ settings: { efa: { fabric } } });
      const wakes = () => log().filter((line) => line.startsWith('wake')).length;
      // A busy host may keep the thread from falling asleep in time.
      for (let tries = 0; tries < (waits ? 200 : 3) && wakes() === 0; tries++) {
        await sleep(30);
        await Promise.all([peer.send(Buffer.of(1)), back.receive()]);
      }
      return wakes() > 0;
    };
    t.is((await onFakes({ FAKE_FABRIC_VERSION }, body, fabric, waits)).value, waits);
  });
}

withNamespaces('root in a user namespace is held to the limit on locked memory', async (t) => {
  const prefix = ['prlimit', '--memlock=65536', 'unshare', '--map-root-user'];
  const { value } = await play({ env: ALL_FAKES, prefix }, ({ open, outcome }) =>
    outcome(() =>
      open({ transports: 'efa', strict: true, settings: { efa: { minLockedMemory: '1 MiB' } } }),
    ),
  );
  t.regex(value.message ?? '', /may lock 65536 bytes/);
});
