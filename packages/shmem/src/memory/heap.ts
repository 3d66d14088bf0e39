import { type Context, isStillViewed, type Region } from '@hawser/core';
import { countLingering, shmemAddonIfLoaded } from '@hawser/native/shmem';
import { blockBytes } from './free-list.js';
import { Segment } from './segment.js';

const MIN_SEGMENT_BYTES = 1 << 20;
/** Each new segment is as large as the heap so far, up to this, so a heap has few of them. */
const MAX_GROWTH_BYTES = 1 << 30;
/** What each allocation adds to the budget for checks. A free adds one for each 4 KiB. */
const CHECKS_PER_ALLOCATION = 16;

export interface Block {
  readonly segment: Segment;
  readonly offset: number;
  readonly byteLength: number;
}

/** A freed block, which Node's own I/O on some PE may still use through an array. */
interface Lingering extends Block {
  /** The freed regions that this PE had on the block: on its own copy, and on those it mapped. */
  readonly regions: readonly Region[];
  readonly uncount: (() => void) | undefined;
}

/** This PE's symmetric memory. The same calls lay it out in the same way on every PE. */
export class Heap {
  readonly segments: Segment[] = [];
  private lingering: Lingering[] = [];
  /**
   * Lingering blocks are checked only once this reaches their number, which spreads the cost over
   * many calls.
   */
  private checkBudget = 0;

  constructor(
    private readonly context: Context,
    firstBytes: number,
  ) {
    this.grow(0, Math.max(firstBytes, MIN_SEGMENT_BYTES), 'host');
  }

  find(id: number): Segment | undefined {
    return this.segments.find((segment) => segment.id === id);
  }

  /** A new segment, if one is needed, gets `id`. Device memory always has one of its own. */
  take(byteLength: number, memory: string, id: number): Block {
    const shared = memory === 'host' ? this.segments.filter(({ onHost }) => onHost) : [];
    for (const segment of shared) {
      const block = takeFrom(segment, byteLength);
      if (block !== undefined) return block;
    }
    const held = shared.reduce((sum, { region }) => sum + region.byteLength, 0);
    const size = Math.max(byteLength, Math.min(held, MAX_GROWTH_BYTES));
    return takeFrom(this.grow(id, size, memory), byteLength)!;
  }

  /**
   * Frees a block. If the application has had it, through `regions`, it lingers until `reuse`. Any
   * segment but the first goes back to the system with its last block.
   */
  async give({ segment, offset, byteLength }: Block, regions?: readonly Region[]): Promise<void> {
    if (--segment.blocks === 0 && segment.id !== 0) {
      this.segments.splice(this.segments.indexOf(segment), 1);
      this.stopLingering((block) => block.segment === segment);
      await segment.release();
    } else if (regions === undefined) {
      segment.space.give(offset, byteLength);
    } else {
      this.checkBudget += byteLength / 4096;
      const uncount = shmemAddonIfLoaded() && countLingering(byteLength);
      this.lingering.push({ segment, offset, byteLength, regions, uncount });
    }
  }

  /**
   * Call it before each allocation. If a check is due, it gives for each lingering block 1 if this
   * PE may still use it. Every PE checks in the same allocation, and lists the same blocks.
   */
  stillUsed(): Uint8Array | undefined {
    this.checkBudget += CHECKS_PER_ALLOCATION;
    if (this.checkBudget < this.lingering.length) return undefined;
    this.checkBudget = 0;
    if (this.lingering.length === 0) return undefined;
    return Uint8Array.from(this.lingering, ({ regions }) => Number(regions.some(isStillViewed)));
  }

  /**
   * Makes the blocks with 0 in `used` reusable. `used` is the maximum of `stillUsed` over all PEs.
   */
  reuse(used: Uint8Array): void {
    this.stopLingering((_, index) => used[index] === 0);
  }

  close(): void {
    this.stopLingering(() => true);
  }

  private stopLingering(chosen: (block: Block, index: number) => boolean): void {
    this.lingering = this.lingering.filter((block, index) => {
      if (!chosen(block, index)) return true;
      block.segment.space.give(block.offset, block.byteLength);
      block.uncount?.();
      return false;
    });
  }

  private grow(id: number, byteLength: number, memory: string): Segment {
    const segment = new Segment(id, this.context.allocate(blockBytes(byteLength), { memory }));
    this.segments.push(segment);
    return segment;
  }
}

function takeFrom(segment: Segment, byteLength: number): Block | undefined {
  const offset = segment.space.take(byteLength);
  if (offset === undefined) return undefined;
  segment.blocks++;
  return { segment, offset, byteLength };
}
