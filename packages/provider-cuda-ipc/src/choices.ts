// Where a peer's memory is mapped, and what copies it.
import type { Plan } from '@hawser/core/provider';

export type Engine = 'auto' | 'kernel' | 'copy';

/** Up to this, sharing a launch saves more than the copy engine would. */
const MAX_MERGED_BYTES = 1 << 20;

export function isContiguous(plans: readonly Plan[]): boolean {
  return plans.length === 1 && plans[0]!.count === 1;
}

/**
 * The GPUs to try for a mapping, the best first. A context costs hundreds of MB, and cannot be had on
 * a GPU that another process has to itself, so those that are open come first. `owner` is missing if
 * that GPU is not visible here, and `local` for a host buffer.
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
