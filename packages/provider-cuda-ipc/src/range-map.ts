export interface Ranged {
  readonly base: bigint;
  readonly end: bigint;
}

/** Sorted address ranges that do not overlap, with binary search. */
export class RangeMap<R extends Ranged> {
  readonly all: R[] = [];

  at(address: bigint): R | undefined {
    const found = this.all[this.firstEndingAfter(address)];
    return found !== undefined && found.base <= address ? found : undefined;
  }

  overlapping(base: bigint, end: bigint): R[] {
    const first = this.firstEndingAfter(base);
    let last = first;
    while (last < this.all.length && this.all[last]!.base < end) last++;
    return this.all.slice(first, last);
  }

  /** The range must not overlap any in the map. */
  add(range: R): void {
    this.all.splice(this.firstEndingAfter(range.base), 0, range);
  }

  /** The range must be in the map. */
  delete(range: R): void {
    this.all.splice(this.firstEndingAfter(range.base), 1);
  }

  private firstEndingAfter(address: bigint): number {
    let low = 0;
    for (let high = this.all.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.all[middle]!.end > address) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
