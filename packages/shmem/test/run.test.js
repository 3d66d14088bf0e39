import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { forwardLines } from '../dist/run/output.js';
import { cli, program, start, stateOf, survivors } from './job.js';

const run = (args, input) => start([process.execPath, cli, 'run', ...args], {}, input);
const shell = (size, script, input) => run(['-n', size, 'sh', '-c', script], input).ended;

test('output comes in whole lines, each on its own stream', async (t) => {
  const script =
    'line=$(printf "$PMI_RANK%.0s" $(seq 999)); for i in $(seq 500); do echo $line; done; printf last >&2';
  const { status, stdout, stderr } = await shell(3, script);
  const lines = stdout.trimEnd().split('\n');
  t.deepEqual([status, lines.length, stderr], [0, 1500, 'lastlastlast']);
  const whole = (rank) => lines.filter((line) => line === rank.repeat(999)).length;
  t.deepEqual(['0', '1', '2'].map(whole), [500, 500, 500]);
});

test('the pieces of a line are held until it is whole', (t) => {
  const from = Object.assign(new EventEmitter(), { pause() {} });
  const written = [];
  forwardLines(from, { write: (bytes) => written.push(String(bytes)) });
  for (const piece of ['ha', 'lf\nwh', 'ole\n']) from.emit('data', Buffer.from(piece));
  t.deepEqual(written, ['half\n', 'whole\n']);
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

async function signalled(t, ...args) {
  const job = run(['-n', '2', program('signalled'), ...args]);
  t.teardown(() => job.child.kill('SIGKILL'));
  const output = await job.printed((text) => text.match(/pid/g)?.length === 2);
  return { ...job, output, pids: [job.child.pid, ...output.match(/\d+/g)] };
}

test('PEs do not outlive a launcher that is killed, even while they compute', async (t) => {
  const { child, output } = await signalled(t, 'computes');
  child.kill('SIGKILL');
  t.deepEqual(await survivors(output), []);
});

test('Ctrl-Z stops the launcher and every PE, and they all go on again', async (t) => {
  const { child, pids, ended } = await signalled(t);
  child.kill('SIGTSTP');
  while (pids.some((pid) => stateOf(pid) !== 'T')) await sleep(10);
  child.kill('SIGCONT');
  while (pids.some((pid) => stateOf(pid) === 'T')) await sleep(10);
  child.kill('SIGTERM');
  t.like(await ended, { status: 143 });
});

test("the user's signals reach every PE, and none opens a debugger", async (t) => {
  const { child, printed, ended } = await signalled(t);
  child.kill('SIGUSR1');
  for (const count of [2, 4]) {
    child.kill('SIGUSR2');
    await printed((text) => text.match(/SIGUSR2/g)?.length === count);
  }
  child.kill('SIGTERM');
  const { status, stdout, stderr } = await ended;
  t.deepEqual([status, stdout.match(/debugger undefined/g).length], [143, 4]);
  t.notRegex(stderr, /debugger|inspector/i);
});

test('a repeated SIGTERM leaves the PEs the time that --grace gives', async (t) => {
  const script = 'trap "echo told; read line; echo saved; exit" TERM; echo ready; sleep 100 & wait';
  const child = spawn(process.execPath, [
    cli,
    'run',
    '--grace',
    '90',
    '-n',
    '1',
    'sh',
    '-c',
    script,
  ]);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  for (const expected of ['ready', 'told']) {
    t.is((await lines.next()).value, expected);
    child.kill('SIGTERM');
  }
  child.stdin.end('\n');
  t.is((await lines.next()).value, 'saved');
});

test('a launcher that runs out of descriptors names the limit', async (t) => {
  const limited = ['sh', '-c', 'ulimit -n 64; exec "$@"', 'sh', process.execPath, cli];
  const { status, stderr } = await start([...limited, 'run', '-n', '40', 'sleep', '100']).ended;
  t.is(status, 126);
  t.regex(stderr, /could not start.*ulimit -n/);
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
    ['-n', '1', '--grace', 'long', 'true'],
  ]) {
    const { status, stderr } = await run(args).ended;
    t.is(status, 2);
    t.regex(stderr, /hawser run --help/);
  }
});
