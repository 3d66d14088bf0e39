// Transfers, keys and loans all hold a region's block. So each region of a pool has a block of its
// own on the pool's allocation, and its room is free again when the last of them lets go.
import { type Block, DeviceBlock, HostBlock } from './block.js';

class HostSlot extends HostBlock {
  constructor(
    private readonly base: HostBlock,
    private readonly onUnused: () => void,
  ) {
    super(base.allocation);
  }

  override get root(): object {
    return this.base;
  }

  override whole(): Uint8Array | undefined {
    return this.base.whole();
  }

  override part(offset: number, byteLength: number): Uint8Array {
    return this.base.part(offset, byteLength);
  }

  override viewEmptied(): void {
    this.base.viewEmptied();
  }

  override viewCollected(): void {
    this.base.viewCollected();
  }

  protected override onUnheld(): void {
    this.onUnused();
    this.base.release();
  }
}

class DeviceSlot extends DeviceBlock {
  constructor(
    private readonly base: DeviceBlock,
    private readonly onUnused: () => void,
  ) {
    super(base.allocation, base.access);
  }

  override get root(): object {
    return this.base;
  }

  protected override onUnheld(): void {
    this.onUnused();
    this.base.release();
  }
}

/** Offsets count from the start of the allocation, as in `base`, which it holds. */
export function slotOn(base: Block, onUnused: () => void): Block {
  base.hold();
  return base.sort === 'host' ? new HostSlot(base, onUnused) : new DeviceSlot(base, onUnused);
}
