// Where a peer's memory is mapped, and what copies it.
import type { Plan } from '@hawser/core/provider';

export type Engine = 'auto' | 'kernel' | 'copy';

/** Up to this, sharing a launch saves more than the copy engine would. */
const MAX_MERGED_BYTES = 1 << 20;

export function isContiguous(plans: readonly Plan[]): boolean {
  return plans.length === 1 && plans[0]!.count === 1;
}

/**
 * The copy engine reaches across GPUs, so one piece needs no mapping but that on the owner's GPU.
 * The kernel must find both sides on the GPU where it runs. `owner` is missing if that GPU is not
 * visible here, and `local` for a host buffer.
 */
export function mappingDevice<G>(
  contiguous: boolean,
  owner: G | undefined,
  local: G | undefined,
  firstVisible: G,
): G {
  return (contiguous ? owner : undefined) ?? local ?? firstVisible;
}

export function wantsKernel(engine: Engine, plans: readonly Plan[], withHost: boolean): boolean {
  if (engine !== 'auto') return engine === 'kernel';
  return !isContiguous(plans) || (!withHost && plans[0]!.pieceBytes <= MAX_MERGED_BYTES);
}
