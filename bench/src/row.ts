import type { Pinning } from './cpus.js';
import type { PingPongJob } from './fabric/pingpong.js';
import type { PinnedJob, TorchJob } from './gpu/references.js';
import type { PeJob } from './pes/launch.js';
import type { Job } from './sides/job.js';
import type { StartJob } from './start/launch.js';
import type { UcxTest } from './ucx/perftest.js';

type AnyJob = Job | PeJob | PingPongJob | StartJob | TorchJob | PinnedJob;

export type Contender = {
  readonly name: string;
  /** Only where the pinning is part of what is compared. Otherwise it is the row's. */
  readonly pinning?: Pinning;
} & ({ readonly job: AnyJob } | { readonly ucx: UcxTest });

/** A figure is seconds for each operation, or bytes of heap. This is how it is shown. */
export type Unit = 'time' | 'rate' | 'heap' | { readonly bandwidthOf: number };

export interface Target {
  readonly relation: '>=' | '<=' | '<';
  readonly value: number;
}

export interface Row {
  readonly name: string;
  readonly pinning: Pinning;
  readonly unit: Unit;
  readonly job: AnyJob;
  readonly against?: Contender;
  /** `speed`, the default, is their time over ours; `time` is ours over theirs; `excess` is ours less theirs. */
  readonly compare?: 'speed' | 'time' | 'excess';
  /** For the ratio; or for the figure itself, in a row with nothing against it. */
  readonly target?: Target;
}

export const atLeast = (value: number): Target => ({ relation: '>=', value });
export const atMost = (value: number): Target => ({ relation: '<=', value });
export const under = (value: number): Target => ({ relation: '<', value });

export const KiB = 1 << 10;
export const MiB = 1 << 20;
export const GiB = 1 << 30;

/** UCX warms up for a fifth as many iterations as it times. */
export function ucx(
  transports: string,
  flags: string,
  iterations: number,
  tunings: readonly string[] = [''],
  times?: number,
): Contender {
  const counts = `-n ${iterations} -w ${Math.ceil(iterations / 5)}`;
  return { name: 'UCX', ucx: { transports, flags: `${flags} ${counts}`, tunings, times } };
}
