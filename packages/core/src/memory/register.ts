import { bytesOf } from '../arguments.js';
import { invalid } from '../errors.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Platform } from '../provider/platform.js';
import { HostBlock } from './block.js';
import { BufferAllocation } from './plain-memory.js';
import { TransferableBlock } from './transferable-block.js';
import { canForbidTransfer, forbidTransfer } from './untransferable.js';
import { type Owner, ownerOf, recordView } from './view-owners.js';

/**
 * A range of another region's block, which it holds. To transports it is registered memory, so a key
 * to it opens nothing else of that block.
 */
class PartAllocation implements HostAllocation {
  readonly kind = 'host';
  readonly byteLength: number;

  constructor(
    readonly owner: Owner,
    /** Held so that the region which handed it out counts as still viewed. */
    private view: Uint8Array | undefined,
    readonly address: bigint,
  ) {
    this.byteLength = view!.length;
    owner.block.hold();
  }

  openView(offset: number, byteLength: number): Uint8Array {
    return this.owner.block.allocation.openView(this.owner.offset + offset, byteLength);
  }

  closeView(view: Uint8Array): void {
    this.owner.block.allocation.closeView(view);
  }

  free(): void {
    this.view = undefined;
    this.owner.block.release();
  }
}

class PartBlock extends HostBlock {
  constructor(private readonly range: PartAllocation) {
    super(range);
  }

  override get lendable(): boolean {
    return this.range.owner.block.lendable;
  }

  /** Freeing the other region may detach a view that is not lendable, so none is kept. */
  override whole(): Uint8Array | undefined {
    return this.lendable ? super.whole() : this.range.openView(0, this.range.byteLength);
  }
}

/** Where an allocation lies, if it was registered on a view of another region. */
export function ownerOfPart(allocation: object): Owner | undefined {
  return allocation instanceof PartAllocation ? allocation.owner : undefined;
}

/** Makes a block of the application's buffer, or of a view that a region handed out. */
export function registerView(view: unknown, platform: Platform | undefined): HostBlock {
  if (!ArrayBuffer.isView(view)) throw invalid('register takes a typed array, Buffer or DataView.');
  const bytes = bytesOf(view);
  if ((bytes.buffer as { resizable?: boolean }).resizable === true) {
    throw invalid(
      'A resizable buffer could shrink under a transfer. Register one of fixed length.',
    );
  }
  const address = platform?.addressOf(bytes) ?? 0n;
  const owner = ownerOf(bytes);
  if (owner !== undefined) return new PartBlock(new PartAllocation(owner, bytes, address));
  // An empty view may still be a region's, whose buffer must stay detachable.
  if (bytes.length === 0) return new HostBlock(new BufferAllocation(new Uint8Array(0), address));
  if (!canForbidTransfer) return new TransferableBlock(bytes);
  forbidTransfer(bytes.buffer);
  return new HostBlock(new BufferAllocation(bytes, address));
}

/** Records whose memory a view of this block is, unless it is the application's own. */
export function recordOwner(view: Uint8Array, block: HostBlock, offset: number): boolean {
  const { allocation } = block;
  if (allocation instanceof BufferAllocation) return false;
  if (allocation instanceof PartAllocation) {
    recordView(view, allocation.owner.block, allocation.owner.offset + offset);
  } else {
    // Where views share one buffer, that is not any one region's of a pool.
    recordView(view, block.lendable ? block : (block.root as HostBlock), offset);
  }
  return true;
}
