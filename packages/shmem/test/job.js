import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const cli = fileURLToPath(new URL('../../hawser/dist/cli/main.js', import.meta.url));
export const program = (name) => fileURLToPath(new URL(`programs/${name}.js`, import.meta.url));
export const installed = (name) => spawnSync('sh', ['-c', `command -v ${name}`]).status === 0;

/** By launcher, the start of a command line for so many PEs. */
export const launchers = {
  'hawser run': (size) => [process.execPath, cli, 'run', '-n', size],
  mpirun: (size) => [
    ...'mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none -n'.split(' '),
    size,
  ],
  mpiexec: (size) => ['mpiexec.hydra', '-n', size],
};

/** Starts a command. `ended` gives its status and output; `printed` waits for some of that. */
export function start([file, ...args], env = {}, input = '', timeout = 110_000) {
  const child = spawn(file, args, {
    env: { ...process.env, NO_COLOR: '1', ...env },
    timeout,
  });
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  const printed = async (enough) => {
    while (!enough(output.stdout)) {
      const next = await Promise.race([once(child.stdout, 'data'), ended]);
      if ('status' in next) throw new Error(`It ended early: ${output.stderr}`);
    }
    return output.stdout;
  };
  return { child, ended, printed };
}

export function runJob(
  size,
  name,
  { args = [], env = {}, launcher = 'hawser run', wrapper = [] } = {},
) {
  const command = [...wrapper, process.execPath, program(name), ...args];
  return start([...launchers[launcher](size), ...command], env).ended;
}

/** The kernel's letter for it: T is stopped, and Z is also given for one that is gone. */
export function stateOf(pid) {
  try {
    return /\) (\w) /.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[1];
  } catch {
    return 'Z';
  }
}

const running = (pid) => stateOf(pid) !== 'Z';

/** Of the processes that printed `pid N`, those that do not go away. */
export async function survivors(output) {
  const pids = [...output.matchAll(/pid (\d+)/g)].map(([, pid]) => pid);
  for (let tries = 0; tries < 200 && pids.some(running); tries++) await sleep(50);
  return pids.filter(running);
}

/** One job plays every scenario, since starting its PEs takes longer than most of them do. */
export function declareScenarios(test, where, scenarios, size, run) {
  let job;
  for (const name of Object.keys(scenarios)) {
    test(`${where}: ${name}`, async (t) => {
      const { stdout, stderr } = await (job ??= run());
      t.is(stdout.split(`passed: ${name};`).length - 1, size, stderr);
    });
  }
  test(`${where}: the job ends cleanly`, async (t) => {
    const { status, stderr } = await (job ??= run());
    t.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  });
}
