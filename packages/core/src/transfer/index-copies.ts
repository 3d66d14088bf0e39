// A caller may change its page indices once the call is made, so they are copied. Allocating the
// copies costs more than a GPU takes to move 4,096 small pages, so those of finished transfers are
// reused.
import type { Plan } from '../provider/plan.js';

const MAX_SPARES = 8;
const MAX_SPARE_LENGTH = 1 << 16;

const spares: Uint32Array[] = [];

export function copyIndices(indices: Uint32Array, length: number): Uint32Array {
  const at = spares.findLastIndex((spare) => spare.length === length);
  const copy = at < 0 ? new Uint32Array(length) : spares.splice(at, 1)[0]!;
  copy.set(indices);
  return copy;
}

/** Only for a plan that was made with such copies, and has been carried out in full. */
export function recycleIndices({ sourcePages, targetPages, count }: Plan): void {
  if (!sourcePages || !targetPages || count > MAX_SPARE_LENGTH) return;
  if (spares.push(sourcePages, targetPages) > MAX_SPARES) spares.splice(0, 2);
}
