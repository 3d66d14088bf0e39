// Decides on which GPU a peer's memory is mapped, and which engine copies it.
import type { Plan } from '@hawser/core/provider';

export type Engine = 'auto' | 'kernel' | 'copy';

/** Up to this size, a copy is faster in a kernel launch that it shares than on the copy engine. */
const MAX_MERGED_BYTES = 1 << 20;

export function isContiguous(plans: readonly Plan[]): boolean {
  return plans.length === 1 && plans[0]!.count === 1;
}

/**
 * The GPUs on which to try a mapping, the best first. Those with a CUDA context come first, since a
 * new context costs hundreds of MB, and fails on a GPU that another process holds exclusively.
 *
 * `owner` is `undefined` if the owner's GPU is not visible here, and `local` is for a host buffer.
 */
export function mappingOrder<G extends { readonly open: boolean }>(
  owner: G | undefined,
  local: G | undefined,
  visible: readonly G[],
): G[] {
  if (local !== undefined) return owner === undefined || owner === local ? [local] : [local, owner];
  if (owner?.open) return [owner];
  const open = visible.filter((each) => each.open);
  if (owner !== undefined) return [...open, owner];
  return open.length > 0 ? open : visible.slice(0, 1);
}

/** `withinGpu` says that both sides are one GPU's own memory. */
export function wantsKernel(engine: Engine, plans: readonly Plan[], withinGpu: boolean): boolean {
  if (engine !== 'auto') return engine === 'kernel';
  return !isContiguous(plans) || (withinGpu && plans[0]!.pieceBytes <= MAX_MERGED_BYTES);
}
