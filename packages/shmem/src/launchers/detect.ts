import { alone, type Launcher, unreachable } from './launcher.js';
import { joinPmi } from './pmi.js';
import { joinPmix } from './pmix.js';

/**
 * Variables that show that a launcher started this process, even if it offers neither PMI-1 nor
 * PMIx.
 */
const OTHER_SIGNS = ['PMI_PORT', 'PMI_RANK', 'PMI_SIZE', 'OMPI_COMM_WORLD_SIZE'];

export function joinLauncher(env: NodeJS.ProcessEnv): Promise<Launcher> {
  if (env.PMI_FD) return joinPmi(env);
  const pmix = ['PMIX_RANK', 'PMIX_NAMESPACE'].find((name) => env[name]);
  if (pmix !== undefined) return joinPmix(pmix);
  const sign =
    Number(env.SLURM_STEP_NUM_TASKS) > 1
      ? 'SLURM_STEP_NUM_TASKS'
      : OTHER_SIGNS.find((name) => env[name]);
  if (sign === undefined) return Promise.resolve(alone());
  const remedy = `Give srun --mpi=pmix or --mpi=pmi2; or, to run as one PE, unset ${sign}.`;
  return Promise.reject(unreachable(sign, 'neither PMI_FD nor PMIX_RANK is set', remedy));
}
