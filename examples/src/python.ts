import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/**
 * Runs an example's script with the interpreter in PYTHON, or else python3, and the checkout's package.
 * If that fails, so does this process.
 */
export async function runPython(script: string, args: string[], env = {}): Promise<void> {
  const PYTHONPATH = [pathOf('../../python/src'), process.env.PYTHONPATH ?? []].flat();
  const child = spawn(process.env.PYTHON ?? 'python3', [pathOf(`../src/${script}`), ...args], {
    env: { ...process.env, PYTHONPATH: PYTHONPATH.join(delimiter), ...env },
    stdio: 'inherit',
  });
  const outcome = await once(child, 'exit').then(
    () => child.signalCode ?? child.exitCode,
    (error: unknown) => (error as Error).message,
  );
  if (outcome === 0) return;
  console.error(`${script} failed: ${String(outcome)}`);
  process.exit(1);
}
