import type { Plan } from '@hawser/core/provider';

/** Below this a second NIC saves less than the second operation costs. */
const MIN_STRIPE_BYTES = 64 << 10;
/** So that a packet never waits long behind a transfer, and a stall is told from slowness. */
const MAX_CHUNK_BYTES = 1 << 20;

/** One RMA operation. Each has a single range on both sides, which is all that EFA takes. */
export interface Chunk {
  readonly targetOffset: number;
  readonly sourceOffset: number;
  readonly byteLength: number;
}

/** Cuts a plan so that `lanes` NICs can share it. */
export function* chunksOf(
  plan: Plan,
  lanes: number,
  maxTransfer: number,
): Generator<Chunk, undefined> {
  const { count, pieceBytes, targetPages, sourcePages } = plan;
  const share = Math.ceil((count * pieceBytes) / lanes / MIN_STRIPE_BYTES) * MIN_STRIPE_BYTES;
  const step = Math.min(share, MAX_CHUNK_BYTES, maxTransfer);
  const page = (table: Uint32Array | undefined, i: number): number => table?.[i] ?? i;
  const follows = (i: number): boolean =>
    page(targetPages, i) === page(targetPages, i - 1) + 1 &&
    page(sourcePages, i) === page(sourcePages, i - 1) + 1;
  for (let first = 0, end = 1; first < count; first = end++) {
    while (end < count && follows(end)) end++;
    const target = plan.targetOffset + page(targetPages, first) * pieceBytes;
    const source = plan.sourceOffset + page(sourcePages, first) * pieceBytes;
    const length = (end - first) * pieceBytes;
    for (let done = 0; done < length; done += step) {
      yield {
        targetOffset: target + done,
        sourceOffset: source + done,
        byteLength: Math.min(step, length - done),
      };
    }
  }
}

/** The plan that moves just this. */
export function planOf({ targetOffset, sourceOffset, byteLength }: Chunk): Plan {
  return {
    count: 1,
    pieceBytes: byteLength,
    targetOffset,
    sourceOffset,
    targetPages: undefined,
    sourcePages: undefined,
  };
}
