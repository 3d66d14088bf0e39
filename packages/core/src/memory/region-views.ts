import { constants } from 'node:buffer';
import { invalid } from '../errors.js';
import { checkRange, checkSize, outOfRange, show } from '../arguments.js';
import type { HostBlock } from './block.js';
import { recordOwner } from './register.js';
import { guardZlib } from './zlib-guard.js';

/** A typed array's constructor, or `DataView`. */
export interface ViewType<View extends ArrayBufferView> {
  /** Makes a view on the buffer. */
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): View;
  /** Absent on `DataView`. */
  readonly BYTES_PER_ELEMENT?: number;
}

/**
 * The views that one region has handed out. Freeing the region detaches them, but a system call that
 * Node has begun on one goes on. Node holds the view until that ends, so the block keeps its pages
 * until the view's buffer is garbage-collected.
 */
export class RegionViews {
  private static readonly emptied = new FinalizationRegistry<RegionViews>((views) => {
    views.count(-1);
    views.block.viewCollected();
  });

  private whole: Uint8Array | undefined = undefined;
  /** By the buffer, which outlives the view that it was opened with. */
  private windows: WeakRef<ArrayBufferLike>[] = [];
  private pruneAt = 64;
  /** Buffers of this region and its subregions that outlast their `close`. */
  private outlasting = 0;

  constructor(
    private readonly block: HostBlock,
    private readonly offset: number,
    private readonly byteLength: number,
    private readonly parent: RegionViews | undefined,
  ) {}

  get bytes(): Uint8Array {
    // Without the addon, freeing the region that this one was registered on detaches it.
    if (this.whole?.length !== this.byteLength) this.whole = this.open(0, this.byteLength);
    return this.whole;
  }

  /** After `close`: whether anything may still use the memory through a view. */
  get inUse(): boolean {
    return this.outlasting > 0;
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
    this.whole = undefined;
    for (const window of this.windows.splice(0)) {
      const buffer = window.deref();
      if (!buffer?.byteLength) continue;
      this.block.allocation.closeView(new Uint8Array(buffer));
      this.count(1);
      // A buffer that is shared with other views stays as it is, and so stays counted.
      if (buffer.byteLength > 0) continue;
      this.block.viewEmptied();
      RegionViews.emptied.register(buffer, this);
    }
  }

  private count(change: number): void {
    this.outlasting += change;
    this.parent?.count(change);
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
    const bytes = this.block.allocation.openView(this.offset + offset, byteLength);
    if (recordOwner(bytes, this.block, this.offset + offset)) guardZlib();
    this.windows.push(new WeakRef(bytes.buffer));
    return bytes;
  }
}
