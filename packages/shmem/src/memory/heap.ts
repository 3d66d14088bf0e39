import type { Context } from '@hawser/core';
import { blockBytes } from './free-list.js';
import { Segment } from './segment.js';

const MIN_SEGMENT_BYTES = 1 << 20;
/** Each new segment is as large as the heap so far, up to this, so a heap has few of them. */
const MAX_GROWTH_BYTES = 1 << 30;

export interface Block {
  readonly segment: Segment;
  readonly offset: number;
  readonly byteLength: number;
}

/** This PE's symmetric memory. The same calls lay it out in the same way on every PE. */
export class Heap {
  readonly segments: Segment[] = [];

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
      const offset = segment.space.take(byteLength);
      if (offset !== undefined) return { segment, offset, byteLength };
    }
    const held = shared.reduce((sum, { region }) => sum + region.byteLength, 0);
    const size = Math.max(byteLength, Math.min(held, MAX_GROWTH_BYTES));
    const segment = this.grow(id, size, memory);
    return { segment, offset: segment.space.take(byteLength)!, byteLength };
  }

  /** A segment that the heap grew by goes back to the system with its last block. */
  async give({ segment, offset, byteLength }: Block): Promise<void> {
    segment.space.give(offset, byteLength);
    if (segment.id === 0 || !segment.space.unused) return;
    this.segments.splice(this.segments.indexOf(segment), 1);
    await segment.release();
  }

  private grow(id: number, byteLength: number, memory: string): Segment {
    const segment = new Segment(id, this.context.allocate(blockBytes(byteLength), { memory }));
    this.segments.push(segment);
    return segment;
  }
}
