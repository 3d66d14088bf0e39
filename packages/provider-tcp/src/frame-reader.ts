import { HawserError, type PeerLink } from '@hawser/core/provider';
import type { Buffers } from './buffers.js';
import { HEADER_BYTES, lengthAt, MAX_PACKET_BYTES, typeAt, wordAt } from './frame.js';

/** For less than this, a read of its own costs more than the copy that it saves. */
const MIN_DIRECT_BYTES = 16 << 10;

/** Cuts a stream into packets. */
export class FrameReader {
  /** Holds the start of a frame that has not all come. */
  private partial: Uint8Array | undefined;
  private held = 0;
  /** The size of that frame, or of a header until its own is whole. */
  private needed = HEADER_BYTES;
  private stopped = false;

  constructor(
    private readonly link: Pick<PeerLink, 'deliver' | 'fail'>,
    private readonly buffers: Buffers,
  ) {}

  /**
   * Where the next read should go. The rest of a large frame goes straight to its place, with the
   * header that follows, so that a run of large frames is never copied here.
   */
  space(): Uint8Array {
    return this.partial !== undefined && this.needed - this.held >= MIN_DIRECT_BYTES
      ? this.partial.subarray(this.held, this.needed + HEADER_BYTES)
      : this.buffers.scratch;
  }

  /** Takes the first `count` bytes, which are in what `space` last gave or in any other buffer. */
  read(bytes: Uint8Array, count: number): void {
    let at = 0;
    while (at < count && !this.stopped) {
      if (this.partial === undefined && count - at >= HEADER_BYTES) {
        const size = this.measure(bytes, at);
        if (size === undefined) return;
        if (size <= count - at) {
          this.deliver(bytes, at, size);
          at += size;
          continue;
        }
      }
      at += this.assemble(bytes, at, count);
    }
  }

  /** Nothing more is delivered, even of a read that is under way. */
  stop(): void {
    this.stopped = true;
  }

  /** Gives the number of bytes that it used. */
  private assemble(bytes: Uint8Array, at: number, end: number): number {
    const partial = (this.partial ??= this.buffers.take(HEADER_BYTES + MAX_PACKET_BYTES));
    const count = Math.min(end - at, this.needed - this.held);
    const inPlace = bytes.buffer === partial.buffer && bytes.byteOffset + at === this.held;
    if (!inPlace) partial.set(bytes.subarray(at, at + count), this.held);
    this.held += count;

    if (this.held === HEADER_BYTES) this.needed = this.measure(partial, 0) ?? 0;
    if (this.held === this.needed) {
      this.deliver(partial, 0, this.needed);
      this.buffers.give(partial);
      this.partial = undefined;
      this.held = 0;
      this.needed = HEADER_BYTES;
    }
    return count;
  }

  /** Gives a frame's size, or fails the link if its header is bad. */
  private measure(bytes: Uint8Array, at: number): number | undefined {
    const length = lengthAt(bytes, at);
    const type = typeAt(bytes, at);
    if (length <= MAX_PACKET_BYTES && type !== 0 && type !== 255) return HEADER_BYTES + length;
    this.stop();
    this.link.fail(
      new HawserError(
        'HAWSER_PROTOCOL',
        `The peer sent a bad TCP frame (type ${type}, ${length} bytes), so it was disconnected.`,
      ),
    );
    return undefined;
  }

  private deliver(bytes: Uint8Array, at: number, size: number): void {
    const start = at + HEADER_BYTES;
    this.link.deliver(typeAt(bytes, at), wordAt(bytes, at), bytes, start, size - HEADER_BYTES);
  }
}
