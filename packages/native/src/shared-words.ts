import type { Descriptor, SharedWords } from '@hawser/core/provider';
import { addon, type Handle } from './addon.js';
import { Mapping, Segment } from './host-memory.js';

// The words follow a header that ends in a robust mutex, which the writer's thread holds.
const HEADER_WORDS = 16 << 10;
const LOCK = HEADER_WORDS - 2;
/** Non-zero if the mutex's first word is known to hold its owner's thread id. */
const HAS_LIFELINE = LOCK - 1;
const THREAD_ID = 0x3fff_ffff;

const bytesFor = (length: number): number => 4 * (HEADER_WORDS + length);

/**
 * V8 counts a view's length as memory, touched or not, and collects the whole heap at every 64 MiB
 * of it. So views are no longer than twice what has been asked for.
 */
class Words implements SharedWords {
  private readonly views: Uint8Array[] = [];
  private longest: Int32Array = new Int32Array(0);
  protected readonly header: Int32Array;

  constructor(private readonly mapping: Mapping) {
    this.header = this.open(0, HEADER_WORDS);
  }

  view(length: number): Int32Array {
    if (length <= this.longest.length) return this.longest;
    const all = this.mapping.byteLength / 4 - HEADER_WORDS;
    const roomy = Math.max(length, Math.min(2 * length, all));
    return (this.longest = this.open(HEADER_WORDS, roomy));
  }

  hasWriter(): boolean {
    return (this.header[LOCK]! & THREAD_ID) !== 0 || this.header[HAS_LIFELINE] === 0;
  }

  close(): void {
    for (const view of this.views.splice(0)) this.mapping.closeView(view);
    this.mapping.free();
  }

  private open(first: number, length: number): Int32Array {
    const view = this.mapping.openView(4 * first, 4 * length);
    this.views.push(view);
    return new Int32Array(view.buffer);
  }
}

class OwnWords extends Words {
  readonly descriptor: Descriptor;
  private readonly lifeline: Handle | undefined;

  constructor(segment: Segment) {
    super(segment);
    this.descriptor = segment.descriptor;
    try {
      this.lifeline = addon().holdLifeline(segment.handle);
      this.header[HAS_LIFELINE] = this.header[LOCK]! & THREAD_ID;
    } catch {
      // Without robust mutexes, peers learn of our death from the socket alone.
    }
  }

  override close(): void {
    if (this.lifeline !== undefined) addon().release(this.lifeline);
    super.close();
  }
}

export function createWords(length: number): SharedWords & { readonly descriptor: Descriptor } {
  return new OwnWords(Segment.create(bytesFor(length), true));
}

export function openWords(descriptor: Descriptor, length: number): SharedWords {
  return new Words(new Mapping(descriptor, bytesFor(length), false));
}
