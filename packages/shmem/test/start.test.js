import test from 'ava';
import { init } from '../../hawser/dist/shmem.js';
import { installed, launchers, program, runJob, start } from './job.js';

const census = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.rank - b.rank);

test.serial(
  'with no launcher there is one PE, and a failed start can be tried again',
  async (t) => {
    await t.throwsAsync(init({ settings: { shmem: { connect: 'soon' } } }), {
      code: 'HAWSER_CONFIG',
    });
    const pe = await init();
    t.deepEqual([pe.rank, pe.size], [0, 1]);
    await t.throwsAsync(init(), { message: /already/ });
    const array = await pe.allocate(Int32Array, 1);
    t.throws(() => pe.exit(256), { code: 'HAWSER_INVALID_ARGUMENT' });
    await Promise.all([pe.finalize(), pe.finalize()]);
    t.is(array.length, 0);
    for (const call of [
      pe.barrier(),
      pe.put(array, array, 0),
      pe.allocate(Int32Array, 1),
      pe.quiet(),
    ]) {
      await t.throwsAsync(call, { code: 'HAWSER_CLOSED' });
    }
  },
);

for (const env of [
  { PMI_FD: '99', PMI_RANK: '0', PMI_SIZE: '2' },
  { PMIX_RANK: '0' },
  { SLURM_STEP_NUM_TASKS: '2' },
  { OMPI_COMM_WORLD_SIZE: '2' },
]) {
  const [sign] = Object.keys(env);
  test.serial(`${sign} without a launcher behind it is an error`, async (t) => {
    const { status, stdout, stderr } = await start([process.execPath, program('census')], env)
      .ended;
    t.deepEqual([status, stdout], [1, '']);
    t.regex(stderr, new RegExp(`${sign} says that a launcher.*HAWSER_UNREACHABLE`, 's'));
  });
}

test.serial(
  'a start that fails on one PE, or that differs between PEs, ends the job',
  async (t) => {
    for (const [size, message] of [
      ['much', /SHMEM_SYMMETRIC_SIZE is 'much'/],
      ['1.5m', /heap's size .* from 1572864 to/],
    ]) {
      const wrapper = [
        'sh',
        '-c',
        `[ $PMI_RANK = 0 ] || export SHMEM_SYMMETRIC_SIZE=${size}; exec "$@"`,
        'sh',
      ];
      const { status, stderr } = await runJob(2, 'census', { wrapper });
      t.is(status, 1);
      t.regex(stderr, message);
    }
  },
);

for (const launcher of ['mpirun', 'mpiexec']) {
  const declare = installed(launchers[launcher](1)[0]) ? test.serial : test.serial.skip;
  declare(`${launcher} starts a job whose addresses are longer than a PMI value`, async (t) => {
    // The PEs meet by their local sockets, so this name is never looked up.
    const env = {
      HAWSER_TCP_HOST: '127.0.0.1',
      HAWSER_TCP_ADVERTISED_HOST: `${'a'.repeat(3000)}.invalid`,
    };
    const job = await runJob(3, 'census', { launcher, env });
    t.is(job.status, 0, job.stderr);
    t.deepEqual(
      census(job),
      [0, 1, 2].map((rank) => ({ rank, size: 3, peers: 2 })),
    );
  });
}

test.serial('connecting eagerly, one at a time, reaches every PE', async (t) => {
  const env = {
    HAWSER_SHMEM_CONNECT: 'eager',
    HAWSER_SHMEM_CONNECTS_AT_ONCE: '1',
    HAWSER_SHMEM_DISCONNECTS_AT_ONCE: '1',
  };
  const job = await runJob(4, 'census', { env });
  t.is(job.status, 0, job.stderr);
  // A PE holds both ends of its connection to itself.
  t.deepEqual(
    census(job).map(({ peers }) => peers),
    [5, 5, 5, 5],
  );
});

test.serial(
  "on one host, small operations need neither the addon nor the target's loop",
  async (t) => {
    const job = await runJob(2, 'unaided', { env: { HAWSER_SHMEM_CONNECT: 'eager' } });
    t.deepEqual(job, { status: 0, stdout: '0 true\n', stderr: '' });
  },
);

for (const size of [16, 64]) {
  // Starting 64 copies of Node takes most of a minute of processor time.
  const declare = size < 64 || process.env.HEAVY_TESTS ? test.serial : test.serial.skip;
  declare(`${size} PEs start, pass a barrier and end, with few connections each`, async (t) => {
    const job = await runJob(size, 'census');
    t.is(job.status, 0, job.stderr);
    t.deepEqual(
      census(job).map(({ rank }) => rank),
      [...Array(size).keys()],
    );
    t.true(census(job).every(({ peers }) => peers <= 3 * Math.log2(size)));
  });
}
