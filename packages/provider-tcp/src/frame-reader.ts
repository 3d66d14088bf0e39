import { HawserError, type Landing, type PeerLink } from '@hawser/core/provider';
import type { Buffers } from './buffers.js';
import { HEADER_BYTES, lengthAt, MAX_PACKET_BYTES, typeAt, wordAt } from './frame.js';

/** For less than this, a read of its own costs more than the copy that it saves. */
const MIN_DIRECT_BYTES = 16 << 10;
/** Core is shown this much of a large frame, and may say where the rest belongs. */
const PREVIEW_BYTES = HEADER_BYTES + 64;
const MIN_LANDING_BYTES = 64 << 10;

/** Cuts a stream into packets. */
export class FrameReader {
  /** Holds the start of a frame that has not all come. */
  private partial: Uint8Array | undefined;
  private held = 0;
  /** The size of that frame, or of a header until its own is whole. */
  private needed = HEADER_BYTES;
  private landing: Landing | undefined;
  /** How much of its payload has come, and how much is yet to. */
  private landed = 0;
  private missing = 0;
  /** The last frame was large, so the next is likely to be. */
  private wary = false;
  private stopped = false;

  constructor(
    private readonly link: Pick<PeerLink, 'deliver' | 'land' | 'fail'>,
    private readonly buffers: Buffers,
  ) {}

  /** Where the next read should go, so that a run of large frames is hardly copied here. */
  space(): Uint8Array {
    const { landing, partial, held, needed, buffers } = this;
    if (landing !== undefined) return landing.from(this.landed);
    if (partial !== undefined && held >= PREVIEW_BYTES && needed - held >= MIN_DIRECT_BYTES) {
      return partial.subarray(held, needed);
    }
    return this.wary ? buffers.shortScratch : buffers.scratch;
  }

  /** The usual result of `space`. */
  get scratch(): Uint8Array {
    return this.buffers.scratch;
  }

  /** Whether a result of `space` is the usual one, which will do for any later read as well. */
  isScratch(space: Uint8Array | undefined): space is Uint8Array {
    return space === this.buffers.scratch;
  }

  /** Takes the first `count` bytes, which are in what `space` last gave or in any other buffer. */
  read(bytes: Uint8Array, count: number): void {
    let at = 0;
    this.wary = false;
    while (at < count && !this.stopped) {
      if (this.landing !== undefined) {
        at += this.land(this.landing, bytes, at, count);
        continue;
      }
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

  /** Whether more is likely to come soon: a large frame is under way, or has just ended. */
  get streaming(): boolean {
    return this.wary || this.needed >= MIN_LANDING_BYTES;
  }

  /** Whether reads go into core's memory, so that the socket must not outlive `stop`. */
  get borrowing(): boolean {
    return this.landing !== undefined;
  }

  /** Nothing more is delivered, even of a read that is under way. */
  stop(): void {
    this.stopped = true;
    this.endLanding(false);
  }

  /** Gives the number of bytes that it used. */
  private assemble(bytes: Uint8Array, at: number, end: number): number {
    const partial = (this.partial ??= this.buffers.take(HEADER_BYTES + MAX_PACKET_BYTES));
    const previewing = this.needed >= MIN_LANDING_BYTES && this.held < PREVIEW_BYTES;
    const count = Math.min(end - at, (previewing ? PREVIEW_BYTES : this.needed) - this.held);
    const inPlace = bytes.buffer === partial.buffer && bytes.byteOffset + at === this.held;
    if (!inPlace) partial.set(bytes.subarray(at, at + count), this.held);
    this.held += count;

    if (this.held === HEADER_BYTES) this.needed = this.measure(partial, 0) ?? 0;
    if (this.held === this.needed) this.deliver(partial, 0, this.needed);
    else if (!previewing || this.held < PREVIEW_BYTES || !this.startLanding(partial)) return count;
    this.wary = this.needed >= MIN_LANDING_BYTES;
    this.buffers.give(partial);
    this.partial = undefined;
    this.held = 0;
    this.needed = HEADER_BYTES;
    return count;
  }

  private startLanding(frame: Uint8Array): boolean {
    const head = frame.subarray(HEADER_BYTES, PREVIEW_BYTES);
    const length = this.needed - HEADER_BYTES;
    const landing = this.link.land(typeAt(frame, 0), wordAt(frame, 0), head, length);
    if (landing === undefined) return false;
    this.landing = landing;
    this.landed = 0;
    this.missing = length - landing.skip;
    this.land(landing, head, landing.skip, head.length);
    return true;
  }

  private land(landing: Landing, bytes: Uint8Array, at: number, end: number): number {
    const count = Math.min(end - at, this.missing);
    const place = landing.from(this.landed);
    const inPlace = bytes.buffer === place.buffer && bytes.byteOffset + at === place.byteOffset;
    // A view that was detached during the read had the same memory.
    if (!inPlace && bytes.length > 0) place.set(bytes.subarray(at, at + count));
    this.landed += count;
    this.missing -= count;
    this.wary = true;
    if (this.missing === 0) this.endLanding(true);
    return count;
  }

  private endLanding(whole: boolean): void {
    const { landing } = this;
    this.landing = undefined;
    landing?.end(whole);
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
