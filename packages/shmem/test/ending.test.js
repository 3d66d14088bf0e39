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
