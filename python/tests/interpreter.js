import { spawnSync } from 'node:child_process';

export const python = process.env.PYTHON ?? 'python3';

/** @param {string} code */
export const pythonRuns = (code) => spawnSync(python, ['-c', code]).status === 0;

export const hasPython = pythonRuns('import sys; assert sys.version_info >= (3, 10)');
