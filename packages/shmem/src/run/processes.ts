import { type ChildProcess, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { forwardLines } from './output.js';

/** An outer launcher's variables. They are removed, or a PE would try to reach that launcher. */
const OUTER = /^(PMIX?_|OMPI_COMM_WORLD_|TORCHELASTIC_RUN_ID$)/;
/** With --import, the PE's entry point would bypass any hooks on `require`. */
const NO_DEBUGGER = `--require ${JSON.stringify(fileURLToPath(new URL('no-debugger.cjs', import.meta.url)))}`;

/**
 * Starts one PE as the leader of a process group, so that its children can be signalled with it.
 */
export function startPe(
  [program, ...args]: readonly string[],
  rank: number,
  size: number,
): ChildProcess {
  const { stdout, stderr } = process;
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER.test(name));
  const child = spawn(program!, args, {
    detached: true,
    // A terminal is inherited: it keeps each write whole, and lets the PE use colours.
    stdio: [
      rank === 0 ? 'inherit' : 'ignore',
      stdout.isTTY ? 'inherit' : 'pipe',
      stderr.isTTY ? 'inherit' : 'pipe',
      'pipe',
    ],
    env: {
      ...Object.fromEntries(inherited),
      NODE_OPTIONS: `${NO_DEBUGGER} ${process.env.NODE_OPTIONS ?? ''}`.trim(),
      PMI_FD: '3',
      PMI_RANK: String(rank),
      PMI_SIZE: String(size),
      MPI_LOCALRANKID: String(rank),
      MPI_LOCALNRANKS: String(size),
    },
  });
  if (child.stdout) forwardLines(child.stdout, stdout);
  if (child.stderr) forwardLines(child.stderr, stderr);
  return child;
}

export function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // The group is empty.
  }
}
