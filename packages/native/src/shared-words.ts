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

class Words implements SharedWords {
  readonly words: Int32Array;
  protected readonly header: Int32Array;

  constructor(private readonly mapping: Mapping) {
    const { buffer } = mapping.openView(0, mapping.byteLength);
    this.header = new Int32Array(buffer, 0, HEADER_WORDS);
    this.words = new Int32Array(buffer, 4 * HEADER_WORDS);
  }

  hasWriter(): boolean {
    return (this.header[LOCK]! & THREAD_ID) !== 0 || this.header[HAS_LIFELINE] === 0;
  }

  close(): void {
    if (this.header.length > 0) this.mapping.closeView(new Uint8Array(this.header.buffer));
    this.mapping.free();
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
