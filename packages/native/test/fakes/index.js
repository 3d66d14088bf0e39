import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Makes a child process load the fake driver. cuda/fake.h lists the variables that steer it. */
export const fakeCudaEnv = {
  LD_LIBRARY_PATH: fileURLToPath(new URL('build/cuda', import.meta.url)),
};

/** Asked of the driver's own tool, so that a fault of ours cannot turn a failure into a skip. */
export const hasGpu = /^GPU \d/m.test(spawnSync('nvidia-smi', ['-L']).stdout?.toString() ?? '');
