import { spawn, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { PythonJob } from '../sides/job.js';

export const python = process.env.PYTHON ?? 'python3';
const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export function whyNoPython(module = 'numpy'): string | undefined {
  const works = spawnSync(python, ['-c', `import numpy, ${module}`]).status === 0;
  return works ? undefined : `${python} with ${module} was not found.`;
}

export const pythonEnv = (): NodeJS.ProcessEnv => ({
  ...process.env,
  PYTHONPATH: pathOf('../../../python/src'),
});

/** It ends when its connection does, and takes this process with it. */
export function startWorker(job: PythonJob, place: string): void {
  const [program, script] =
    job.through === 'node'
      ? [process.execPath, 'node-worker.js']
      : [python, '../../src/python/worker.py'];
  spawn(program, [pathOf(script), JSON.stringify(job), place], {
    env: pythonEnv(),
    stdio: 'inherit',
  }).on('exit', () => process.exit(1));
}
