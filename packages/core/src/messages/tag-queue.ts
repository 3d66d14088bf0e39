/** Stands for "any tag". */
export const ANY_TAG = -1;

export class Entry<T> {
  older: Entry<T> | undefined = undefined;
  newer: Entry<T> | undefined = undefined;
  olderOfTag: Entry<T> | undefined = undefined;
  newerOfTag: Entry<T> | undefined = undefined;
  queued = true;

  constructor(
    readonly item: T,
    readonly bucket: Bucket<T>,
    readonly sequence: number,
  ) {}
}

interface Bucket<T> {
  readonly tag: number;
  oldest: Entry<T> | undefined;
  newest: Entry<T> | undefined;
}

let sequence = 0;

/** Orders items across queues. */
export function nextSequence(): number {
  return sequence++;
}

/** Items in order, both among all and within their tag. Only putting an old item back takes more than constant time. */
export class TagQueue<T> {
  oldest: Entry<T> | undefined = undefined;
  private newest: Entry<T> | undefined = undefined;
  private readonly buckets = new Map<number, Bucket<T>>();
  /** Kept even when empty, so that a run on one tag never touches the map. */
  private recent: Bucket<T> = { tag: ANY_TAG, oldest: undefined, newest: undefined };

  /** Puts the item where its sequence belongs, which is last unless it has been here before. */
  push(tag: number, item: T, sequence = nextSequence()): Entry<T> {
    if (this.recent.tag !== tag) this.turnTo(tag);
    const bucket = this.recent;
    const entry = new Entry(item, bucket, sequence);
    const older = (entry.older = lastBefore(sequence, this.oldest, this.newest, 'newer', 'older'));
    const newer = (entry.newer = older ? older.newer : this.oldest);
    if (older) older.newer = entry;
    else this.oldest = entry;
    if (newer) newer.older = entry;
    else this.newest = entry;
    const before = lastBefore(sequence, bucket.oldest, bucket.newest, 'newerOfTag', 'olderOfTag');
    const after = (entry.newerOfTag = before ? before.newerOfTag : bucket.oldest);
    entry.olderOfTag = before;
    if (before) before.newerOfTag = entry;
    else bucket.oldest = entry;
    if (after) after.olderOfTag = entry;
    else bucket.newest = entry;
    return entry;
  }

  /** The oldest with this tag, or with any, that is not to be skipped. */
  find(tag: number, skip: (item: T) => boolean): T | undefined {
    let entry = tag === ANY_TAG ? this.oldest : this.oldestOf(tag);
    while (entry && skip(entry.item)) entry = tag === ANY_TAG ? entry.newer : entry.newerOfTag;
    return entry?.item;
  }

  /** For reports. The queue must not change meanwhile. */
  *[Symbol.iterator](): Iterator<T> {
    for (let entry = this.oldest; entry !== undefined; entry = entry.newer) yield entry.item;
  }

  /** The oldest with exactly this tag. */
  oldestOf(tag: number): Entry<T> | undefined {
    if (this.oldest === undefined || this.oldest.bucket.tag === tag) return this.oldest;
    if (this.recent.tag === tag) return this.recent.oldest;
    return this.oldest === this.newest ? undefined : this.buckets.get(tag)?.oldest;
  }

  /** Whether one message could match both this tag and an item's. */
  overlaps(tag: number): boolean {
    if (this.oldest === undefined || tag === ANY_TAG) return this.oldest !== undefined;
    return this.oldestOf(tag) !== undefined || this.oldestOf(ANY_TAG) !== undefined;
  }

  remove(entry: Entry<T>): void {
    if (!entry.queued) return;
    entry.queued = false;
    const { older, newer, olderOfTag, newerOfTag, bucket } = entry;
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    if (olderOfTag) olderOfTag.newerOfTag = newerOfTag;
    else bucket.oldest = newerOfTag;
    if (newerOfTag) newerOfTag.olderOfTag = olderOfTag;
    else bucket.newest = olderOfTag;
    entry.older = entry.newer = entry.olderOfTag = entry.newerOfTag = undefined;
    if (bucket.oldest === undefined && bucket !== this.recent) this.buckets.delete(bucket.tag);
  }

  /** Removes and gives all with this tag, or all that there are. */
  take(tag?: number): T[] {
    const items: T[] = [];
    for (;;) {
      const entry = tag === undefined ? this.oldest : this.oldestOf(tag);
      if (entry === undefined) return items;
      this.remove(entry);
      items.push(entry.item);
    }
  }

  private turnTo(tag: number): void {
    const { recent, buckets } = this;
    if (recent.oldest === undefined) buckets.delete(recent.tag);
    else buckets.set(recent.tag, recent);
    this.recent = buckets.get(tag) ?? { tag, oldest: undefined, newest: undefined };
  }
}

/** Searches a list from both ends at once. */
function lastBefore<T>(
  sequence: number,
  low: Entry<T> | undefined,
  high: Entry<T> | undefined,
  up: 'newer' | 'newerOfTag',
  down: 'older' | 'olderOfTag',
): Entry<T> | undefined {
  for (; high && high.sequence > sequence; high = high[down], low = low![up]) {
    if (low!.sequence > sequence) return low![down];
  }
  return high;
}

export function older<T>(a: Entry<T> | undefined, b: Entry<T> | undefined): Entry<T> | undefined {
  return a === undefined || (b !== undefined && b.sequence < a.sequence) ? b : a;
}
