import { type JobOptions, type Pe, start } from '@hawser/shmem';
import { builtIns } from './built-ins.js';
import type { OpenOptions } from './options.js';

export type {
  Grid,
  Pe,
  PeMessage,
  PeSendOptions,
  Reduction,
  SignalOperation,
  Stride,
  Team,
  TestSetOptions,
  WaitSetOptions,
} from '@hawser/shmem';

/** What `init` takes. */
export interface InitOptions extends OpenOptions, JobOptions {}

/**
 * Joins the job that `hawser run`, mpirun, mpiexec, srun or torchrun started, or that the options or
 * `RANK` and `WORLD_SIZE` describe. With none, there is one PE.
 */
export function init(options?: InitOptions): Promise<Pe> {
  return start(builtIns, options);
}
