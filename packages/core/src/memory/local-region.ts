import { setImmediate as turn } from 'node:timers/promises';
import { checkRange, checkSize } from '../arguments.js';
import { HawserError } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import { warn } from '../observe/warn.js';
import { pacer } from '../progress/pacer.js';
import type { Access } from '../provider/memory-domain.js';
import type { Block, HostBlock } from './block.js';
import { memoryName } from './memories.js';
import type { Span } from './places.js';
import { RegionViews } from './region-views.js';

/** Whose memory a region is: ours, the caller's (registered or wrapped), a peer's, or a file's. */
export type Origin = 'allocated' | 'borrowed' | 'mapped' | 'file';

/** The keys that have been issued for a region. */
export interface RegionKeys {
  /** `unseen` is as for `LocalRegion.end`. */
  revokeAll(unseen: boolean): Promise<void>;
}

/** A revoke no longer reaches a freed mapping, so what still uses its views must not reach the owner. */
function isolateWhenIdle(mapping: HostBlock): void {
  mapping.hold();
  mapping.transfers
    .idle()
    .then(() => mapping.allocation.isolate?.())
    .finally(() => mapping.release())
    .catch((error: unknown) =>
      warn(
        'HAWSER_NO_RESOURCE',
        `A freed mapping is still shared with its owner: ${String(error)}`,
      ),
    );
}

/** A range of a block, and its lifetime. `Region` is its public face. */
export class LocalRegion implements Span<Block> {
  /** `host`, or a kind with its device, such as `cuda:0`. */
  readonly memory: string;
  /** Its address modulo 8. */
  readonly misalignment: number;
  /** Absent for device memory. */
  readonly views: RegionViews | undefined = undefined;
  /** Calls that wait on it, such as `waitUntil`. They fail when it is freed. */
  readonly waits = new Set<Cancellation>();
  keys: RegionKeys | undefined = undefined;
  /** Why writes are refused, if they are. */
  refusal: HawserError | undefined = undefined;
  /** Of a region that is no subregion: the most that a key into it may allow, and why none is given. */
  access: Access = 'read-write';
  keyRefusal: HawserError | undefined = undefined;
  /** Runs once it is freed. */
  onFreed: (() => void) | undefined = undefined;
  freed = false;
  private readonly children = new Set<LocalRegion>();
  private freeing: Promise<void> | undefined = undefined;

  /** Takes over one hold on the block. */
  constructor(
    /** Its context's regions that are not subregions. */
    readonly roots: Set<LocalRegion>,
    readonly place: Block,
    readonly offset: number,
    readonly byteLength: number,
    readonly origin: Origin,
    private readonly parent?: LocalRegion,
  ) {
    this.memory = memoryName(place.allocation);
    // Without the addon no address is known, but a buffer always starts aligned.
    const start =
      place.sort === 'host' && place.allocation.address === 0n ? place.part(0, 0).byteOffset : 0;
    this.misalignment = (Number(place.allocation.address & 7n) + start + offset) % 8;
    if (place.sort === 'host')
      this.views = new RegionViews(place, offset, byteLength, parent?.views);
    (parent?.children ?? roots).add(this);
  }

  /** The region that it is part of, and that is part of no other. */
  get top(): LocalRegion {
    return this.parent?.top ?? this;
  }

  subregion(offset: number, byteLength: number): LocalRegion {
    const part = this.window(offset, checkSize(byteLength, 'byteLength'));
    this.place.hold();
    return new LocalRegion(this.roots, this.place, part.offset, byteLength, this.origin, this);
  }

  window(offset: number, byteLength: number): Span<Block> {
    this.checkLive();
    checkRange(offset, byteLength, this.byteLength, 'the region');
    return { place: this.place, offset: this.offset + offset, byteLength };
  }

  /** Frees it for the application. */
  async free(): Promise<void> {
    await this.end(false);
    // Node runs finalizers, which give pages back, only as the event loop turns.
    await (this.parent === undefined && this.origin !== 'borrowed'
      ? turn()
      : pacer.finish(this.byteLength));
  }

  checkLive(): void {
    if (!this.freed) return;
    throw new HawserError('HAWSER_CLOSED', 'This region has been freed, or its context closed.');
  }

  checkWritable(): void {
    if (this.refusal !== undefined) throw this.refusal;
    this.parent?.checkWritable();
  }

  /** Its waits and its subregions'. */
  *allWaits(): Iterable<Cancellation> {
    yield* this.waits;
    for (const child of this.children) yield* child.allWaits();
  }

  /** Ends its keys and its subregions', and resolves when nothing more lands through them. */
  async revokeKeys(): Promise<void> {
    const below = [...this.children].map((child) => child.revokeKeys());
    await Promise.all([this.keys?.revokeAll(false), ...below]);
  }

  /** Frees it. `unseen` says that nobody here will look at the memory again, so late puts do no harm. */
  end(unseen: boolean): Promise<void> {
    if (this.freeing !== undefined) return this.freeing;
    const { place, parent } = this;
    const ours = unseen || (parent === undefined && this.origin !== 'borrowed');
    this.freed = true;
    for (const wait of this.waits)
      wait.cancel(new HawserError('HAWSER_CLOSED', 'The region was freed during the wait.'));
    this.views?.close();
    const pending = [...this.children].map((child) => child.end(ours));
    // The owner of a mapping would see a late put.
    if (this.keys !== undefined)
      pending.push(this.keys.revokeAll(ours && this.origin !== 'mapped'));
    if (parent === undefined && place.sort === 'host') {
      place.abandon();
      if (this.origin === 'mapped' && this.views!.inUse) isolateWhenIdle(place);
    }
    if (parent === undefined && !ours) pending.push(place.transfers.idle());
    return (this.freeing = Promise.all(pending).then(async () => {
      (parent?.children ?? this.roots).delete(this);
      place.release();
      if (!ours && place.sort === 'device') await place.allocation.unmapped;
      this.onFreed?.();
      this.onFreed = undefined;
    }));
  }
}
