import { constants } from 'node:buffer';
import type { Use } from '../progress/operation.js';
import { Activity } from '../progress/waiting.js';
import type {
  Allocation,
  CopyEngine,
  DeviceAllocation,
  HostAllocation,
} from '../provider/memory-kind.js';
import type { Pool } from './pool.js';
import { HeapAllocation } from './plain-memory.js';

/** A reference-counted allocation. The count starts at 1, for whoever made it. */
abstract class Counted<A extends Allocation> {
  readonly transfers = new Activity();
  /** Those of the transfers that may write to it. */
  readonly writes = new Activity();
  readonly kind: string;
  /** What owns wrapped memory. It is held until the allocation is freed. */
  keepAlive: unknown = undefined;
  private holders = 1;

  constructor(readonly allocation: A) {
    this.kind = allocation.kind;
  }

  get held(): boolean {
    return this.holders > 0;
  }

  /** The block that owns its allocation. That is another only for a region of a pool. */
  get root(): object {
    return this;
  }

  hold(): void {
    this.holders++;
  }

  release(): void {
    if (--this.holders === 0) this.onUnheld();
  }

  /** A transfer begins to use it. */
  enter(use: Use = 'write'): void {
    this.hold();
    if (use === 'write') this.writes.enter();
    this.transfers.enter();
  }

  leave(use: Use = 'write'): void {
    if (use === 'write') this.writes.leave();
    this.transfers.leave();
    this.release();
  }

  /** The last holder has let go. */
  protected onUnheld(): void {
    for (const undo of this.allocation.beforeFree ?? []) undo();
    this.retire();
  }

  protected retire(): void {
    this.free();
  }

  protected free(): void {
    this.allocation.free();
    this.keepAlive = undefined;
  }
}

/**
 * No part that is asked for is longer than this. So overlapping windows of twice the length hold
 * any part.
 */
const WINDOW_STEP = 2 ** 30;

/**
 * Host memory, with core's own views of it, which last until no transfer needs them. It is freed once
 * it has no holder, and every view that the application had of it has been garbage-collected.
 */
export class HostBlock extends Counted<HostAllocation> {
  readonly sort = 'host';
  private readonly fitsOneView: boolean;
  /** The allocation, if it is a region's and all its views share one buffer. */
  private readonly detachable: HeapAllocation | undefined = undefined;
  private windows: (Uint8Array | undefined)[] = [];
  private emptiedViews = 0;

  constructor(
    allocation: HostAllocation,
    /** The pool that it belongs to, if it is a staging buffer. */
    readonly pool?: Pool<HostBlock>,
    /** It is the caller's memory, which has been pinned to go where that pool's buffers do. */
    readonly pinned = false,
  ) {
    super(allocation);
    this.fitsOneView = allocation.byteLength <= constants.MAX_LENGTH;
    if (pool === undefined && allocation instanceof HeapAllocation) this.detachable = allocation;
  }

  /** Whether a transport may keep its views across turns: `abandon` will not detach them. */
  get lendable(): boolean {
    return this.detachable === undefined;
  }

  whole(): Uint8Array | undefined {
    if (!this.fitsOneView) return undefined;
    return (this.windows[0] ??= this.allocation.openView(0, this.allocation.byteLength));
  }

  part(offset: number, byteLength: number): Uint8Array {
    const whole = this.whole();
    if (whole !== undefined) return whole.subarray(offset, offset + byteLength);
    const index = Math.floor(offset / WINDOW_STEP);
    const start = index * WINDOW_STEP;
    const length = Math.min(2 * WINDOW_STEP, this.allocation.byteLength - start);
    const window = (this.windows[index] ??= this.allocation.openView(start, length));
    return window.subarray(offset - start, offset - start + byteLength);
  }

  /**
   * Called when its region is freed. Where all views share one buffer, this is what detaches them.
   */
  abandon(): void {
    if (this.detachable === undefined) return;
    this.detachable.moveOut();
    this.windows = [];
  }

  /** A view that the application had has been detached. Node's own I/O may still use its pages. */
  viewEmptied(): void {
    this.emptiedViews++;
  }

  viewCollected(): void {
    if (--this.emptiedViews === 0 && !this.held) this.free();
  }

  protected override retire(): void {
    for (const window of this.windows) if (window !== undefined) this.allocation.closeView(window);
    this.windows = [];
    if (this.emptiedViews === 0) this.free();
    else this.allocation.linger?.();
  }
}

/** A device kind's means of copying, in one context. */
export interface DeviceAccess {
  readonly engine: CopyEngine;
  readonly staging: Pool<HostBlock>;
}

export class DeviceBlock extends Counted<DeviceAllocation> {
  readonly sort = 'device';

  constructor(
    allocation: DeviceAllocation,
    readonly access: DeviceAccess,
  ) {
    super(allocation);
  }

  protected override free(): void {
    const { keepAlive } = this;
    super.free();
    void this.allocation.unmapped?.then(() => keepAlive);
  }
}

export type Block = HostBlock | DeviceBlock;

export function isStaging(place: object, pool: Pool<HostBlock>): boolean {
  return place instanceof HostBlock && place.pool === pool;
}
