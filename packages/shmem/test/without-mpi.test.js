import { once } from 'node:events';
import net from 'node:net';
import test from 'ava';
import { folder } from '../../../test/folder.js';
import { inside, makeTwoHosts, obstacle } from '../../../test/namespaces.js';
import { describeJob, isDescribed } from '../dist/launchers/described-job.js';
import { installed, program, start } from './job.js';

const hosts = obstacle ? [] : makeTwoHosts((n) => `10.78.0.${n}/24`);
const across = obstacle ? test.serial.skip : test.serial;
const ranksOf = (ends) =>
  ends
    .flatMap(({ stdout }) => stdout.match(/"rank":\d+,"size":\d+/g) ?? [])
    .map((text) => text.match(/\d+/g).join('/'))
    .sort();

/** Gives the function that starts one PE of a job on this host. */
function localJob(t, size, name, args = []) {
  const job = { WORLD_SIZE: size, MASTER_ADDR: 'localhost', MASTER_PORT: 29500, TMPDIR: folder(t) };
  return (RANK, env) => start([process.execPath, program(name), ...args], { ...job, RANK, ...env });
}

const variables = { RANK: '1', WORLD_SIZE: '2', MASTER_ADDR: 'node1', MASTER_PORT: '29500' };
const torchrun = { TORCHELASTIC_USE_AGENT_STORE: 'True' };

test('where the PEs meet follows from the variables, however they were saved', (t) => {
  for (const [env, jobSecret, expected] of [
    [{}, 's', { rank: 1, size: 2, host: 'node1', port: 29500, oneHost: false, byFile: false }],
    [{ RANK: '"1"\r', MASTER_ADDR: " 'node1' " }, 's', { rank: 1, host: 'node1' }],
    [{ MASTER_ADDR: '[::1]' }, undefined, { oneHost: true, byFile: true }],
    [{ MASTER_ADDR: '127.0.0.1' }, 's', { oneHost: true, byFile: false }],
    [{ ...torchrun, LOCAL_WORLD_SIZE: '2' }, 's', { byFile: true }],
    [
      { ...torchrun, LOCAL_WORLD_SIZE: '1', MASTER_ADDR: 'localhost' },
      's',
      { port: 29501, oneHost: false },
    ],
  ]) {
    t.like(describeJob({}, { ...variables, ...env }, { jobSecret }), expected);
  }
  t.like(describeJob({}, { ...variables, ...torchrun }, { jobSecret: 's', jobPort: 7 }), {
    port: 7,
  });
  t.is(describeJob({}, { WORLD_SIZE: '1' }, {}), undefined);
});

test('a job that is half described, or has no secret for several hosts, is refused', (t) => {
  for (const [env, message] of [
    [{}, /several hosts needs a secret.*HAWSER_JOB_SECRET/],
    [{ RANK: '2' }, /RANK is '2'.*from 0 to 1/],
    [{ WORLD_SIZE: '$(N)' }, /WORLD_SIZE is '\$\(N\)'/],
    [{ MASTER_ADDR: '' }, /MASTER_ADDR is not set/],
    [{ MASTER_PORT: 'tcp://10.0.0.1:80' }, /MASTER_PORT is 'tcp:/],
  ]) {
    t.throws(() => describeJob({}, { ...variables, ...env }, {}), {
      code: 'HAWSER_CONFIG',
      message,
    });
  }
});

test('an MPI launcher comes before the variables, unless torchrun is nearer', (t) => {
  t.false(isDescribed({}, { RANK: '0' }));
  t.false(isDescribed({}, { ...variables, PMIX_RANK: '0' }));
  t.true(isDescribed({}, { ...variables, PMIX_RANK: '0', TORCHELASTIC_RUN_ID: 'none' }));
  t.true(isDescribed({ size: 2 }, { PMI_FD: '3' }));
});

test.serial('PEs on one host meet by the variables alone', async (t) => {
  const pe = localJob(t, 3, 'census');
  const ends = await Promise.all([2, 0, 1].map((rank) => pe(rank).ended));
  t.deepEqual(ranksOf(ends), ['0/3', '1/3', '2/3']);
  for (const end of ends) t.like(end, { status: 0, stderr: '' });
});

for (const [way, status, message] of [
  ['is killed', 1, /PE 1 is gone/],
  ['calls exit', 7, /PE 1 called exit\(7\)/],
]) {
  test.serial(`with no launcher, a PE that ${way} ends the others`, async (t) => {
    const pe = localJob(t, 3, 'failing', [way]);
    const [first, , third] = await Promise.all([0, 1, 2].map((rank) => pe(rank).ended));
    t.deepEqual([first.status, third.status], [status, status]);
    t.regex(first.stderr, message);
    t.regex(third.stderr, message);
  });
}

test.serial('PE 0 names the PEs that never came, and another PE where it looked', async (t) => {
  const env = { HAWSER_SHMEM_START_TIMEOUT: 300 };
  const [first, second] = await Promise.all(
    [0, 1].map((rank) => localJob(t, 4, 'census')(rank, env).ended),
  );
  t.regex(first.stderr, /PE 0 has waited 300 ms in init for PEs 1-3/);
  t.regex(second.stderr, /PE 1 cannot reach PE 0.*29500\.sock/);
  t.deepEqual([first.status, second.status], [1, 1]);
});

for (const [fault, ranks, env, message] of [
  ['one rank twice', [1, 1], {}, /Two processes are PE 1/],
  ['another size', [1], { WORLD_SIZE: 2 }, /PE 1 has a WORLD_SIZE of 2, and PE 0 of 3/],
]) {
  test.serial(`a job with ${fault} ends, and each PE says why`, async (t) => {
    const pe = localJob(t, 3, 'census');
    for (const end of await Promise.all(
      [pe(0), ...ranks.map((rank) => pe(rank, env))].map(({ ended }) => ended),
    )) {
      t.is(end.status, 1);
      t.regex(end.stderr, message);
    }
  });
}

test.serial("init's options describe a job, and a taken port is named", async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const rendezvous = { host: '127.0.0.1', port: server.address().port };
  const pe = (rank) =>
    start([
      process.execPath,
      program('census'),
      JSON.stringify({ rank, size: 2, rendezvous, secret: 's' }),
    ]).ended;
  t.regex((await pe(0)).stderr, /the port is taken.*MASTER_PORT/);
  await once(server.close(), 'close');
  t.deepEqual(ranksOf(await Promise.all([pe(0), pe(1)])), ['0/2', '1/2']);
});

const cluster = {
  WORLD_SIZE: 3,
  MASTER_ADDR: '10.78.0.1',
  MASTER_PORT: 29500,
  HAWSER_JOB_SECRET: 's3',
};
const onHost = (RANK, env) =>
  start([...inside(hosts[RANK % 2]), process.execPath, program('census')], {
    ...cluster,
    RANK,
    ...env,
  });

for (const order of [
  [0, 1, 2],
  [2, 1, 0],
]) {
  across(
    `PEs on two hosts start in the order ${order}, under TLS and within a range of ports`,
    async (t) => {
      const env = {
        HAWSER_TCP_PORT: '7000-7001',
        HAWSER_TCP_TLS_KEY: 'key',
        HAWSER_CORE_STALL_WARNING: 1,
      };
      const pes = [];
      for (const rank of order) {
        pes.push(onHost(rank, env));
        // Its warning says that it is waiting.
        await once(pes.at(-1).child.stderr, 'data');
      }
      const ends = await Promise.all(pes.map(({ ended }) => ended));
      t.deepEqual(ranksOf(ends), ['0/3', '1/3', '2/3'], ends.map(({ stderr }) => stderr).join());
    },
  );
}

across(
  'a PE with another secret is told so, and the job still waits for the right one',
  async (t) => {
    const right = [onHost(0), onHost(2)];
    const wrong = await onHost(1, { HAWSER_JOB_SECRET: 'other' }).ended;
    t.regex(wrong.stderr, /Give every PE the same HAWSER_JOB_SECRET/);
    t.is(ranksOf(await Promise.all([...right, onHost(1)].map(({ ended }) => ended))).length, 3);
  },
);

// In a namespace, so that its ports are free. Under Python 3.11, torchrun 1.13 fails on its own default
// for --redirects and --tee.
const underTorchrun = obstacle || !installed('torchrun') ? test.serial.skip : test.serial;
const torch = (host, flags, env) =>
  start(
    [
      ...inside(hosts[host]),
      'torchrun',
      ...flags.split(' '),
      '--monitor_interval=0.1',
      '--nproc_per_node=2',
      '--redirects=1',
      '--tee=1',
      '--no_python',
      process.execPath,
      program('census'),
    ],
    env,
  ).ended;

underTorchrun('torchrun starts a job on one host, with no secret', async (t) => {
  const end = await torch(0, '--nnodes=1');
  t.deepEqual([end.status, ranksOf([end])], [0, ['0/2', '1/2']], end.stderr);
});

underTorchrun(
  'torchrun starts a job on two hosts, while its own store holds the port',
  async (t) => {
    const flags = (host) => `--nnodes=2 --node_rank=${host} --master_addr=10.78.0.1`;
    const ends = await Promise.all(
      [0, 1].map((host) => torch(host, flags(host), { HAWSER_JOB_SECRET: 's' })),
    );
    t.deepEqual(ranksOf(ends), ['0/4', '1/4', '2/4', '3/4'], ends[0].stderr);
    t.deepEqual(
      ends.map(({ status }) => status),
      [0, 0],
    );
  },
);
