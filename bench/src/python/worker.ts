import { spawn, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { PythonJob } from '../sides/job.js';

export const python = process.env.PYTHON ?? 'python3';
const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export function whyNoPython(module = 'numpy'): string | undefined {
  const works = spawnSync(python, ['-c', `import numpy, ${module}`]).status === 0;
  return works ? undefined : `${python} with ${module} was not found.`;
}

/** It ends when its connection does, and takes this process with it. */
export function startWorker({ through, bytes, stride }: PythonJob, path: string): void {
  const args = [pathOf('../../src/python/worker.py'), through, path, String(bytes), String(stride)];
  const env = { ...process.env, PYTHONPATH: pathOf('../../../python/src') };
  spawn(python, args, { env, stdio: 'inherit' }).on('exit', () => process.exit(1));
}
