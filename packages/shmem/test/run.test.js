import test from 'ava';
import { cli, program, start, survivors } from './job.js';

const run = (args, input) => start([process.execPath, cli, 'run', ...args], {}, input);
const shell = (size, script, input) => run(['-n', size, 'sh', '-c', script], input).ended;

test('output comes in whole lines, each on its own stream', async (t) => {
  const script = 'yes $(printf "$PMI_RANK%.0s" $(seq 999)) | head -n 500; printf last >&2';
  const { status, stdout, stderr } = await shell(3, script);
  const lines = stdout.trimEnd().split('\n');
  t.deepEqual([status, lines.length, stderr], [0, 1500, 'lastlastlast']);
  const whole = (rank) => lines.filter((line) => line === rank.repeat(999)).length;
  t.deepEqual(['0', '1', '2'].map(whole), [500, 500, 500]);
});

test('only PE 0 reads the input', async (t) => {
  const { stdout } = await shell(2, 'echo $PMI_RANK:$(cat)', 'rope');
  t.deepEqual(stdout.trim().split('\n').sort(), ['0:rope', '1:']);
});

test("the first failing status is the job's, even if the others ignore SIGTERM", async (t) => {
  const script = 'trap "" TERM; echo pid $$; [ $PMI_RANK = 2 ] && sleep 0.2 && exit 5; sleep 100';
  const { status, stdout, stderr } = await shell(3, script);
  t.deepEqual([status, stderr], [5, 'hawser run: PE 2 exited with status 5.\n']);
  t.deepEqual(await survivors(stdout), []);
});

test('Ctrl-C reaches every PE, and no process is left, grandchildren included', async (t) => {
  const job = run(['-n', '2', program('failing'), 'waits']);
  await job.printed((text) => text.match(/pid/g)?.length === 4);
  job.child.kill('SIGINT');
  const { status, stdout } = await job.ended;
  t.deepEqual([status, stdout.match(/interrupted/g).length], [130, 2]);
  t.deepEqual(await survivors(stdout), []);
});

test('PEs do not outlive a launcher that is killed', async (t) => {
  const job = run(['-n', '2', program('failing'), 'goes on']);
  const pids = await job.printed((text) => text.match(/pid/g)?.length === 2);
  job.child.kill('SIGKILL');
  t.deepEqual(await survivors(pids), []);
});

test("options after the program are the program's, and wrong usage is status 2", async (t) => {
  t.is((await run(['-np', '1', 'echo', '--help', '-n', '3']).ended).stdout, '--help -n 3\n');
  t.like(await run(['-n', '2', 'no-such-program']).ended, { status: 127 });
  for (const args of [
    ['true'],
    ['-n', '0', 'true'],
    ['-n', '2'],
    ['-n', '2', 'absent.js'],
    ['-x'],
  ]) {
    const { status, stderr } = await run(args).ended;
    t.is(status, 2);
    t.regex(stderr, /hawser run --help/);
  }
});
