import { constants } from 'node:buffer';
import { invalid } from '../errors.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import { checkRange, checkSize, outOfRange, show } from '../arguments.js';

/** A typed array's constructor, or `DataView`. */
export interface ViewType<View extends ArrayBufferView> {
  /** Makes a view on the buffer. */
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): View;
  /** Absent on `DataView`. */
  readonly BYTES_PER_ELEMENT?: number;
}

/** The views that one region has handed out, so that freeing it can give them length 0. */
export class RegionViews {
  private whole: Uint8Array | undefined = undefined;
  /** By the buffer, which outlives the view that it was opened with. */
  private windows: WeakRef<ArrayBufferLike>[] = [];
  private pruneAt = 64;

  constructor(
    private readonly allocation: HostAllocation,
    private readonly offset: number,
    private readonly byteLength: number,
  ) {}

  get bytes(): Uint8Array {
    return (this.whole ??= this.open(0, this.byteLength));
  }

  view<View extends ArrayBufferView>(
    Type: ViewType<View>,
    offset: number,
    length: number | undefined,
    misalignment: number,
  ): View {
    const size =
      (Type as unknown) === DataView ? 1 : (Type as ViewType<View> | undefined)?.BYTES_PER_ELEMENT;
    if (size === undefined) throw invalid(`view takes a typed array's class, not ${show(Type)}.`);
    checkRange(offset, 0, this.byteLength, 'the region');
    const count = checkSize(length ?? Math.floor((this.byteLength - offset) / size), 'length');
    checkRange(offset, count * size, this.byteLength, 'the region');
    if ((misalignment + offset) % size !== 0) {
      throw invalid(`A view of ${size}-byte elements cannot start at offset ${offset}.`);
    }
    const shared = this.byteLength <= constants.MAX_LENGTH && offset % size === 0;
    const bytes = shared ? this.bytes : this.open(offset, count * size);
    return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset + (shared ? offset : 0), count);
  }

  close(): void {
    for (const window of this.windows.splice(0)) {
      const buffer = window.deref();
      if (buffer?.byteLength) this.allocation.closeView(new Uint8Array(buffer));
    }
  }

  private open(offset: number, byteLength: number): Uint8Array {
    if (byteLength > constants.MAX_LENGTH) {
      throw outOfRange(
        `One view holds at most ${constants.MAX_LENGTH} bytes in this version of Node. ` +
          'Take windows with view(Type, offset, length).',
      );
    }
    if (this.windows.length >= this.pruneAt) {
      this.windows = this.windows.filter((window) => window.deref() !== undefined);
      this.pruneAt = 64 + 2 * this.windows.length;
    }
    const bytes = this.allocation.openView(this.offset + offset, byteLength);
    this.windows.push(new WeakRef(bytes.buffer));
    return bytes;
  }
}
