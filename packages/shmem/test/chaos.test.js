import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { folder } from '../../hawser/test/api/pair.js';
import { firstSeed, full } from '../../hawser/test/reliability/effort.js';
import { dice } from '../../conformance/dist/bytes/seeded.js';
import { launchers, program, start, survivors } from './job.js';

const SIZE = 3;
const pidsIn = (output) => [...output.matchAll(/pid (\d+)\n/g)].map(([, pid]) => Number(pid));

for (let seed = firstSeed; seed < firstSeed + (full ? 12 : 2); seed++) {
  const transports = seed % 4 < 2 ? 'shm' : 'tcp';
  const killed = seed % 2 === 0;
  const end = killed ? 'one that is killed ends the job' : 'the job ends well';
  test.serial(`${transports}, seed ${seed}: PEs are stopped at random, and ${end}`, async (t) => {
    const [roll, enough] = [dice(seed), join(folder(t), 'enough')];
    const command = [
      ...launchers['hawser run'](SIZE),
      process.execPath,
      program('enduring'),
      enough,
    ];
    const job = start(command, { HAWSER_TRANSPORTS: transports });
    t.teardown(() => job.child.kill());
    const pids = pidsIn(await job.printed((output) => pidsIn(output).length === SIZE));
    for (let stops = 0; stops < 10; stops++) {
      const pid = pids[roll(SIZE)];
      process.kill(pid, 'SIGSTOP');
      await sleep(roll(20));
      process.kill(pid, 'SIGCONT');
      await sleep(roll(20));
    }
    if (killed) process.kill(pids[roll(SIZE)], 'SIGKILL');
    else writeFileSync(enough, '');
    const { status, stdout, stderr } = await job.ended;
    t.notRegex(stderr, /Wrong bytes/);
    if (killed) t.true(status > 0, stderr);
    else t.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    t.deepEqual(await survivors(stdout), []);
  });
}
