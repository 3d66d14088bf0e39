import test from 'ava';
import { runJob } from './job.js';

for (const size of [1, 2]) {
  test.serial(
    `a loop of allocate and free on ${size} holds a bounded part of what it used`,
    async (t) => {
      const { status, stdout, stderr } = await runJob(size, 'churning');
      t.is(status, 0, stderr);
      const mebibytes = stdout.trim().split('\n').map(Number);
      t.is(mebibytes.length, size);
      t.true(Math.max(...mebibytes) < 768, stdout);
    },
  );
}
