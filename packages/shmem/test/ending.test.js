import test from 'ava';
import { installed, launchers, runJob, survivors } from './job.js';

const cases = {
  'hawser run': {
    throws: [1, /PE 1 ends with status 1.*No more rope.*PE 1 exited with status 1/s],
    'is killed': [137, /^hawser run: PE 1 was killed by SIGKILL\.\n/m],
    'calls exit': [7, /PE 1 called exit\(7\)/],
    'calls exit with 0': [0, /^$/],
    'exits early': [1, /PE 1 ends with status 0, before finalize/],
    'never joins': [1, /PE 1 exited without calling init/],
  },
  mpirun: {
    'is killed': [137, /rank 1|PE 1 is gone/],
    'calls exit': [7, /PE 1 called exit\(7\)/],
  },
  mpiexec: {
    throws: [undefined, /PE 1 ends with status 1/],
    'calls exit': [7, /PE 1 called exit\(7\)/],
  },
};

for (const [launcher, ways] of Object.entries(cases)) {
  const declare = installed(launchers[launcher](1)[0]) ? test.serial : test.serial.skip;
  for (const [way, [expected, message]] of Object.entries(ways)) {
    declare(`under ${launcher}, a PE that ${way} ends the job`, async (t) => {
      const size = way === 'throws' ? 3 : 2;
      const { status, stdout, stderr } = await runJob(size, 'failing', { args: [way], launcher });
      if (expected === undefined) t.true(status > 0);
      else t.is(status, expected, stderr);
      t.regex(stderr, message);
      t.deepEqual(await survivors(stdout), []);
    });
  }
}

test.serial('where the launcher sees no failure, the PEs end by themselves', async (t) => {
  // The shell hides the PE's death, and keeps the launcher's socket open.
  const wrapper = ['sh', '-c', '"$@"; [ $PMI_RANK = 0 ] || sleep 100', 'sh'];
  const { status, stderr } = await runJob(2, 'failing', { args: ['is killed'], wrapper });
  t.is(status, 1);
  t.regex(stderr, /PE 0 ends because PE 1 is gone/);
});

for (const [first, second, transports] of [
  ['barrier', 'reduce', 'all'],
  ['barrier', 'finalize', 'all'],
  ['barrier', 'broadcast', 'all'],
  ['barrier', 'finalize', 'tcp'],
]) {
  test.serial(`${first} against ${second}, over ${transports}, ends the job`, async (t) => {
    const env = { HAWSER_TRANSPORTS: transports };
    const { status, stdout, stderr } = await runJob(2, 'differing', { args: [first, second], env });
    t.is(status, 1);
    const either = `(${first}|${second})`;
    const named = `it called ${either} where PE \\d called ${either}`;
    t.regex(
      stderr,
      new RegExp(`${named}|PE 1 has left the job, while this PE has not called finalize`),
    );
    t.deepEqual(await survivors(stdout), []);
  });
}

for (const [launcher, way, message] of [
  ['mpiexec', 'has a wrong setting', /PE 1 ends because init failed: .*must be one of lazy, eager/],
  ['mpiexec', 'has another heap size, and catches the error', /init failed: .*heap's size/],
  ['mpiexec', 'waits in vain', /PE 1 has waited 200 ms in init for the other PEs/],
  ['mpirun', 'waits in vain', /PE 1 has waited 200 ms in init for the other PEs/],
  ['mpirun', 'quits while it waits', /PE 1 ends with status 5/],
]) {
  const declare = installed(launchers[launcher](1)[0]) ? test.serial : test.serial.skip;
  declare(`under ${launcher}, a PE that ${way} in init ends the job`, async (t) => {
    const { status, stdout, stderr } = await runJob(2, 'starting', { args: [way], launcher });
    t.true(status > 0);
    t.regex(stderr, message);
    t.deepEqual(await survivors(stdout), []);
  });
}
