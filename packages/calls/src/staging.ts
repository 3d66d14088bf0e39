import { ignore, type Lender, type Region } from '@hawser/core';

const MIN_BYTES = 256 << 10;
const MAX_IDLE_BYTES = 128 << 20;
const MAX_IDLE_REGIONS = 32;

/**
 * Regions that hold copies of tensors for one peer. They are used again, so that the peer attaches
 * each once and its pages are there already.
 */
export class Staging {
  /** The least recently used first. */
  private readonly idle: Region[] = [];
  private idleBytes = 0;
  private closed = false;

  constructor(private readonly lender: Lender) {}

  take(byteLength: number): Region {
    const rounded = Math.max(MIN_BYTES, 2 ** Math.ceil(Math.log2(byteLength)));
    const index = this.idle.findLastIndex((region) => region.byteLength === rounded);
    if (index >= 0) return this.remove(index);
    return this.lender.allocate(rounded > MAX_IDLE_BYTES ? byteLength : rounded, 'host');
  }

  give(region: Region): void {
    if (this.closed || region.byteLength > MAX_IDLE_BYTES) return void region.free().catch(ignore);
    this.idle.push(region);
    this.idleBytes += region.byteLength;
    while (this.idleBytes > MAX_IDLE_BYTES || this.idle.length > MAX_IDLE_REGIONS)
      this.remove(0).free().catch(ignore);
  }

  close(): void {
    this.closed = true;
    while (this.idle.length > 0) this.give(this.remove(0));
  }

  private remove(index: number): Region {
    const region = this.idle.splice(index, 1)[0]!;
    this.idleBytes -= region.byteLength;
    return region;
  }
}
