interface Range {
  readonly start: number;
  readonly length: number;
}

/** How many ranges that may be too short are tried before a longer one is split. */
const TRIES = 8;

const classOf = (length: number): number => Math.floor(Math.log2(length));

/** The unused parts of a pool. They are kept by size, so their number does not slow a request. */
export class FreeRanges {
  /** Entry `n` has those of at least 2ⁿ bytes, and less than twice that. */
  private readonly classes: Set<Range>[];
  private readonly byStart = new Map<number, Range>();
  private readonly byEnd = new Map<number, Range>();

  constructor(byteLength: number) {
    this.classes = Array.from({ length: classOf(byteLength + 1) + 1 }, () => new Set<Range>());
    this.give(0, byteLength);
  }

  /** Gives where that many bytes start, unless no range holds them. */
  take(length: number): number | undefined {
    if (length === 0) return 0;
    const range = this.find(length);
    if (range === undefined) return undefined;
    this.remove(range);
    if (range.length > length) this.add(range.start + length, range.length - length);
    return range.start;
  }

  give(start: number, length: number): void {
    if (length === 0) return;
    const before = this.byEnd.get(start);
    const after = this.byStart.get(start + length);
    if (before !== undefined) this.remove(before);
    if (after !== undefined) this.remove(after);
    this.add(before?.start ?? start, (before?.length ?? 0) + length + (after?.length ?? 0));
  }

  private find(length: number): Range | undefined {
    const own = classOf(length);
    const longer = this.classes.find((ranges, index) => index > own && ranges.size > 0);
    let tries = longer === undefined ? Infinity : TRIES;
    for (const range of this.classes[own] ?? []) {
      if (range.length >= length) return range;
      if (--tries === 0) break;
    }
    return longer?.values().next().value;
  }

  private add(start: number, length: number): void {
    const range = { start, length };
    this.classes[classOf(length)]!.add(range);
    this.byStart.set(start, range);
    this.byEnd.set(start + length, range);
  }

  private remove(range: Range): void {
    this.classes[classOf(range.length)]!.delete(range);
    this.byStart.delete(range.start);
    this.byEnd.delete(range.start + range.length);
  }
}
