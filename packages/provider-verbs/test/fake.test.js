// On the fakes of libfabric, libibverbs and libcuda.
import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { folder } from '../../../test/folder.js';
import { onFakeVerbs, test, VERBS_FAKES } from '../../fabric/test/on-fakes.js';
import { afterAnotherUser, CACHE_IS_ON, refusals } from './scenarios.js';

const cli = fileURLToPath(new URL('../../hawser/dist/cli/main.js', import.meta.url));
const TLS = { tcp: { tlsKey: '0123456789abcdef'.repeat(4) } };

function info(env) {
  const options = { env: { ...VERBS_FAKES, ...env }, encoding: 'utf8' };
  const { stdout } = spawnSync(process.execPath, [cli, 'info', '--json'], options);
  return JSON.parse(stdout).providers.find(({ name }) => name === 'verbs');
}

async function chosen({ pair }, options) {
  const { far, peer } = await pair({ transports: '^shm', strict: true, ...options });
  const { transport } = await peer.attach(far.allocate(8).export());
  const { reason } = peer.explain().transports.find(({ name }) => name === 'verbs');
  const maps = (await import('node:fs')).readFileSync('/proc/self/maps', 'utf8');
  return { transport, reason, loaded: /lib(fabric|ibverbs)\.so/.test(maps) };
}

test('verbs is chosen over TCP, with no setting of its own', async (t) => {
  const { value, warnings } = await onFakeVerbs({}, chosen, {});
  t.deepEqual([value.transport, warnings], ['verbs', []]);
  t.deepEqual(info({}).devices[3], {
    name: 'mlx5_3',
    description: '240.0.0.4, 0000:20:1b.1, libfabric 2.6, with device memory',
  });
});

test('a host with no RDMA device, or no active port, loads nothing and is not warned', async (t) => {
  const down = folder(t);
  cpSync(`${VERBS_FAKES.SYSFS_PATH}/class/infiniband/mlx5_0`, `${down}/class/infiniband/mlx5_0`, {
    recursive: true,
  });
  writeFileSync(`${down}/class/infiniband/mlx5_0/ports/1/state`, '2: INIT\n');
  for (const [SYSFS_PATH, reason] of [
    ['/nonexistent', /no InfiniBand or RoCE device/],
    [down, /No port of mlx5_0 is active.*subnet manager/],
  ]) {
    const { value, warnings } = await onFakeVerbs({ SYSFS_PATH }, chosen, {});
    t.deepEqual([value.transport, value.loaded, warnings], ['tcp', false, []]);
    t.regex(value.reason, reason);
  }
});

test('a port that cannot be used is a warning, and an error only where verbs is named', async (t) => {
  const env = { FAKE_FABRIC_VERSION: '1.16' };
  const { value, warnings } = await onFakeVerbs(env, chosen, {});
  t.deepEqual([value.transport, warnings.length], ['tcp', 1]);
  t.regex(warnings[0], /active RDMA port.*1\.16 is too old/);
  await t.throwsAsync(onFakeVerbs(env, chosen, { transports: 'verbs,tcp' }), {
    message: /too old.*Turn strict off/,
  });
});

for (const [what, env, remedy] of [
  [
    'an endpoint does not open',
    { FAKE_FABRIC_FAIL: `enable:${constants.errno.ENOMEM}` },
    /open mlx5_0.*ulimit -l/,
  ],
  ['the devices are not passed in', { FAKE_VERBS_DEVICES: '0' }, /pass \/dev\/infiniband in/],
  ['they have no shared receive queues', { FAKE_VERBS_SHARING: '0' }, /Leave verbs out/],
  ['a device that is named is not there', { HAWSER_VERBS_DEVICES: 'mlx5_9' }, /names 'mlx5_9'/],
]) {
  test(`hawser info gives the remedy where ${what}`, (t) => t.regex(info(env).unavailable, remedy));
}

test('under TLS, verbs is used only if it is named', async (t) => {
  const { value, warnings } = await onFakeVerbs({}, chosen, { settings: TLS });
  t.deepEqual([value.transport, value.loaded, warnings], ['tcp', false, []]);
  t.regex(value.reason, /does not encrypt/);
  t.regex(info({ HAWSER_TCP_TLS_KEY: TLS.tcp.tlsKey }).excluded, /does not encrypt/);
  const named = await onFakeVerbs({}, chosen, { settings: TLS, transports: 'verbs,tcp' });
  t.is(named.value.transport, 'verbs');
});

test('a transfer is striped over the ports nearest to its memory, and can be seen when it is over', async (t) => {
  const { value } = await onFakeVerbs({}, async ({ pair, log, pattern, assert }) => {
    const { near, far, peer } = await pair({ strict: true });
    const target = far.allocate(1 << 20);
    const remote = await peer.attach(target.export());
    const shares = {};
    for (const memory of ['host', 'cuda:0', 'cuda:1']) {
      const source = near.allocate(1 << 20, { memory });
      const bytes = pattern(memory, 1 << 20);
      await source.write(bytes);
      const before = log().length - 1;
      await remote.put(source);
      assert.ok(bytes.equals(target.bytes));
      const writes = log()
        .slice(before)
        .filter((line) => line.startsWith('write'));
      shares[memory] = writes
        .map((line) => /mlx5_(\d)/.exec(line)[1])
        .sort()
        .join('');
    }
    return shares;
  });
  t.deepEqual(value, { host: '0123', 'cuda:0': '0011', 'cuda:1': '2233' });
});

for (const [title, scenario, outcome] of refusals) {
  test(title, async (t) => {
    t.deepEqual((await onFakeVerbs({}, scenario)).value, outcome);
  });
}

test('a libfabric that was started with its cache on is refused', async (t) => {
  t.regex((await onFakeVerbs({}, afterAnotherUser)).value.message, CACHE_IS_ON);
});
