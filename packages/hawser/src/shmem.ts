import { type Pe, start } from '@hawser/shmem';
import { builtIns } from './built-ins.js';
import type { OpenOptions } from './options.js';

export type {
  Pe,
  PeMessage,
  PeSendOptions,
  Reduction,
  SignalOperation,
  Stride,
  Team,
  WaitSetOptions,
} from '@hawser/shmem';

/** Joins the job that `hawser run`, mpirun, mpiexec or srun started. With none, there is one PE. */
export function init(options?: OpenOptions): Promise<Pe> {
  return start(builtIns, options);
}
