// What loading libfabric does to a process, and what stands in its way.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import ava from 'ava';
import { fakeEnv } from '../../native/test/fakes/aws.js';
import { libraries, noHeaders, standIn } from '../../fabric/test/libraries.js';
import { ALL_FAKES, onFakes, test } from '../../fabric/test/on-fakes.js';
import { play } from '../../fabric/test/scenario.js';

const cli = fileURLToPath(new URL('../../hawser/dist/cli/main.js', import.meta.url));
const refusal = async ({ open, outcome }, efa) =>
  outcome(() => open({ transports: 'efa', strict: true, settings: { efa } }));

ava.serial(
  'without an EFA device, contexts connect with no library loaded and no stand-in chosen',
  async (t) => {
    const env = { ...ALL_FAKES, SYSFS_PATH: '/nonexistent' };
    const { value, warnings } = await play({ env }, async ({ pair, open, outcome }) => {
      const { peer } = await pair({ transports: undefined });
      const { reason } = peer.explain().transports.find(({ name }) => name === 'efa');
      const { code } = await outcome(() => open({ transports: 'efa', strict: true }));
      const maps = (await import('node:fs')).readFileSync('/proc/self/maps', 'utf8');
      return { reason, code, loaded: maps.match(/lib(fabric|nrt|Synapse|cuda)\.so/g) };
    });
    t.like(value, { code: 'HAWSER_NO_DEVICE', loaded: null });
    t.regex(value.reason, /no EFA device/);
    t.deepEqual(warnings, []);
  },
);

async function staysNode({ pair, sleep, assert }, options) {
  const { execSync } = await import('node:child_process');
  const caught = () => /SigCgt.*/.exec(execSync(`cat /proc/${process.pid}/status`).toString())[0];
  let terminated = false;
  process.on('SIGTERM', () => (terminated = true));
  caught();
  const before = caught();
  const { peer, back } = await pair(options);
  await Promise.all([peer.send(Buffer.of(1)), back.receive()]);
  assert.equal(caught(), before);
  process.kill(process.pid, 'SIGTERM');
  while (!terminated) await sleep(1);
}

async function endsAmidTraffic({ hawser }, options) {
  const { Worker } = await import('node:worker_threads');
  const { once } = await import('node:events');
  const traffic = `(async () => {
    const { open } = await import(${JSON.stringify(hawser)});
    const [near, far] = await Promise.all([0, 1].map(() => open(${JSON.stringify({ transports: 'efa', ...options })})));
    const remote = await (await near.connect(far.address)).attach(far.register(Buffer.alloc(4 << 20)).export());
    const source = near.register(Buffer.alloc(4 << 20));
    for (const { parentPort } = await import('node:worker_threads'); ; parentPort.postMessage(0)) await remote.put(source);
  })()`;
  const [first, second] = [0, 1].map(() => new Worker(traffic, { eval: true }));
  await Promise.all([once(first, 'message'), once(second, 'message')]);
  await first.terminate();
  await once(second, 'message');
  console.log('{ "value": "exiting" }');
  process.exit(0);
}

for (const { name, unavailable, env, options = standIn() } of [
  ...Object.values(libraries),
  { name: 'the fake libfabric', unavailable: noHeaders, env: fakeEnv('fabric'), options: {} },
]) {
  const declare = unavailable ? ava.serial.skip : ava.serial;
  declare(`${name} leaves signal handlers and child_process working`, (t) =>
    t.notThrowsAsync(play({ env }, staysNode, options)),
  );
  declare(`on ${name}, a worker is terminated and the process exits amid transfers`, async (t) => {
    t.is((await play({ env }, endsAmidTraffic, options)).value, 'exiting');
  });
}

for (const variable of ['FI_EFA_MTU_SIZE', 'FI_EFA_USE_HUGE_PAGE']) {
  test(`${variable}, at which libfabric aborts, is named instead`, async (t) => {
    const { value } = await onFakes({ [variable]: '1' }, refusal, {});
    t.regex(value.message, new RegExp(`abort this process, because of ${variable}`));
  });
}

test('FI_EFA_USE_DEVICE_RDMA does not abort the process on NICs without RDMA', async (t) => {
  const { value } = await onFakes(
    { FI_EFA_USE_DEVICE_RDMA: '1', FAKE_FABRIC_RDMA: 'none' },
    async ({ pair }) => {
      await pair({ strict: true });
      return process.env.FI_EFA_USE_DEVICE_RDMA;
    },
  );
  t.is(value, '1');
});

test('a library older than 1.17 is refused', async (t) => {
  const { value } = await onFakes({ FAKE_FABRIC_VERSION: '1.16' }, refusal, {});
  t.regex(value.message, /1\.16 is too old.*Install 1\.17 or later/);
});

test('a low limit on locked memory is named before libfabric is asked for anything', async (t) => {
  const unprivileged = process.getuid() === 0 ? ['setpriv', '--bounding-set=-ipc_lock'] : [];
  const prefix = [...unprivileged, 'prlimit', '--memlock=65536'];
  const { value, log } = await play({ env: ALL_FAKES, prefix }, refusal, {
    minLockedMemory: '1 MiB',
  });
  t.is(value.code, 'HAWSER_NO_RESOURCE');
  t.regex(value.message, /may lock 65536 bytes.*ulimit -l/);
  t.deepEqual(log, ['']);
});

test('hawser info lists NICs and cores, or names a NIC that is not there', (t) => {
  const info = (env) =>
    spawnSync(process.execPath, [cli, 'info'], { env: { ...ALL_FAKES, ...env }, encoding: 'utf8' })
      .stdout;
  t.regex(
    info({}),
    /neuron:3.*efa_3 \(efa-direct, 0000:20:1b\.1, libfabric 2\.6, with device memory\)/s,
  );
  t.regex(
    info({ HAWSER_EFA_DEVICES: 'efa_9' }),
    /names 'efa_9', but libfabric 2\.6 has only efa_0, /,
  );
});
