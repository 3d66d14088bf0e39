/** Blocks start on a cache line, so that two objects never share one. */
export const ALIGNMENT = 64;

export function blockBytes(byteLength: number): number {
  return Math.max(1, Math.ceil(byteLength / ALIGNMENT)) * ALIGNMENT;
}

/**
 * A best-fit allocator that merges adjacent gaps. The same calls give the same offsets on every PE.
 */
export class FreeList {
  /** In order of offset. No two touch. */
  private readonly gaps: { start: number; end: number }[];

  constructor(capacity: number) {
    this.gaps = [{ start: 0, end: capacity }];
  }

  take(byteLength: number): number | undefined {
    const size = blockBytes(byteLength);
    let best: { start: number; end: number } | undefined;
    for (const gap of this.gaps) {
      const room = gap.end - gap.start;
      if (room >= size && (best === undefined || room < best.end - best.start)) best = gap;
    }
    if (best === undefined) return undefined;
    best.start += size;
    if (best.start === best.end) this.gaps.splice(this.gaps.indexOf(best), 1);
    return best.start - size;
  }

  give(start: number, byteLength: number): void {
    const { gaps } = this;
    const end = start + blockBytes(byteLength);
    const at = gaps.findLastIndex((gap) => gap.start < start) + 1;
    const before = gaps[at - 1]?.end === start ? gaps[at - 1] : undefined;
    const after = gaps[at]?.start === end ? gaps[at] : undefined;
    const joined = { start: before?.start ?? start, end: after?.end ?? end };
    gaps.splice(before ? at - 1 : at, (before ? 1 : 0) + (after ? 1 : 0), joined);
  }
}
