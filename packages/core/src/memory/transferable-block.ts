// A registered buffer, on a runtime that cannot stop it from being transferred. It is checked at each
// use, and has no address by which a peer could reach its memory afterwards.
import { HostBlock } from './block.js';
import { ViewPlace } from './places.js';
import { BufferAllocation } from './plain-memory.js';

class TransferableAllocation extends BufferAllocation {
  private readonly view: ViewPlace;

  constructor(bytes: Uint8Array) {
    super(bytes, 0n);
    this.view = new ViewPlace(bytes);
  }

  override openView(offset: number, byteLength: number): Uint8Array {
    return this.view.part(offset, byteLength);
  }

  override free(): void {
    this.view.leave();
    super.free();
  }
}

export class TransferableBlock extends HostBlock {
  constructor(bytes: Uint8Array) {
    super(new TransferableAllocation(bytes));
  }

  override get lendable(): boolean {
    return false;
  }

  override whole(): Uint8Array {
    return this.allocation.openView(0, this.allocation.byteLength);
  }
}
