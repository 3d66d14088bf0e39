import { invalid } from '../errors.js';
import type { Use } from '../progress/operation.js';
import type { DeviceBlock, HostBlock } from './block.js';
import { lengthOfBytes } from './small-copy.js';

const NO_BYTES = new Uint8Array(0);

/** Bytes that this thread can touch. */
export type HostPlace = HostBlock | ViewPlace;

/** One contiguous piece of this process's memory, on the host or a device. */
export type NearPlace = HostPlace | DeviceBlock;

/** A range of local memory. */
export interface Span<P = NearPlace | ListPlace> {
  readonly place: P;
  readonly offset: number;
  readonly byteLength: number;
}

/**
 * A caller's buffer. It can be transferred or resized at any time, so it is checked at each use.
 */
export class ViewPlace {
  readonly sort = 'view';
  readonly kind = 'host';
  private readonly byteLength: number;

  constructor(private bytes: Uint8Array) {
    this.byteLength = bytes.length;
  }

  whole(): Uint8Array {
    if (lengthOfBytes(this.bytes) === this.byteLength) return this.bytes;
    throw invalid('A buffer was transferred, shrunk or freed while in use. Await the call first.');
  }

  part(offset: number, byteLength: number): Uint8Array {
    return this.whole().subarray(offset, offset + byteLength);
  }

  enter(): void {
    // There is nothing to hold.
  }

  /** An abandoned transfer may outlive its call, and must not keep the caller's buffer. */
  leave(): void {
    this.bytes = NO_BYTES;
  }
}

/** Several spans, taken as one run of bytes. */
export class ListPlace {
  readonly sort = 'list';
  /** Of the first piece that is not host memory, if there is one. */
  readonly kind: string;
  readonly byteLength: number = 0;
  private readonly starts: number[] = [];

  constructor(readonly spans: readonly Span<NearPlace>[]) {
    this.kind = spans.find(({ place }) => place.kind !== 'host')?.place.kind ?? 'host';
    for (const span of spans) {
      this.starts.push(this.byteLength);
      this.byteLength += span.byteLength;
    }
  }

  /** The parts of its spans that a range covers, each with its distance from the range's start. */
  *cover(offset: number, byteLength: number): Generator<Span<NearPlace> & { skipped: number }> {
    let index = 0;
    for (let high = this.starts.length - 1; index < high;) {
      const middle = (index + high + 1) >>> 1;
      if (this.starts[middle]! <= offset) index = middle;
      else high = middle - 1;
    }
    for (let skipped = 0; skipped < byteLength; index++) {
      const span = this.spans[index]!;
      const inside = offset + skipped - this.starts[index]!;
      const taken = Math.min(span.byteLength - inside, byteLength - skipped);
      if (taken > 0) {
        yield { place: span.place, offset: span.offset + inside, byteLength: taken, skipped };
      }
      skipped += taken;
    }
  }

  enter(use?: Use): void {
    for (const { place } of this.spans) place.enter(use);
  }

  leave(use?: Use): void {
    for (const { place } of this.spans) place.leave(use);
  }
}

export function spanOf(bytes: Uint8Array): Span<ViewPlace> {
  return { place: new ViewPlace(bytes), offset: 0, byteLength: bytes.length };
}

export function isHost(place: { readonly sort: string }): place is HostPlace {
  return place.sort === 'view' || place.sort === 'host';
}

/** Whether a transport may go on using its bytes after the call that it was given them in. */
export function isLendable(place: NearPlace | ListPlace): place is HostBlock {
  return place.sort === 'host' && place.lendable;
}
