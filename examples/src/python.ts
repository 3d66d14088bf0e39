import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** Starts an example's script with the interpreter in PYTHON, or else python3, and the checkout's package. */
export function spawnPython(script: string, args: string[], env = {}): ChildProcess {
  const PYTHONPATH = [pathOf('../../python/src'), process.env.PYTHONPATH ?? []].flat();
  return spawn(process.env.PYTHON ?? 'python3', [pathOf(`../src/${script}`), ...args], {
    env: { ...process.env, PYTHONPATH: PYTHONPATH.join(delimiter), ...env },
    stdio: 'inherit',
  });
}

/** Ends this process, unless the script's outcome is 0. */
export function failOn(script: string, outcome: unknown): void {
  if (outcome === 0) return;
  console.error(`${script} failed: ${String(outcome)}`);
  process.exit(1);
}

/** Runs a script to its end. If that fails, so does this process. */
export async function runPython(script: string, args: string[], env = {}): Promise<void> {
  const child = spawnPython(script, args, env);
  const outcome = await once(child, 'exit').then(
    () => child.signalCode ?? child.exitCode,
    (error: unknown) => (error as Error).message,
  );
  failOn(script, outcome);
}
