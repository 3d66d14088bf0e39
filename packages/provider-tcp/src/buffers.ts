import { HEADER_BYTES, MAX_PACKET_BYTES } from './frame.js';

const SCRATCH_BYTES = 64 << 10;
const MAX_SPARES = 8;

/** The buffers of one context. Peers borrow them while bytes move, so an idle one holds none. */
export class Buffers {
  private readonly spares: Uint8Array[] = [];
  private shared: Uint8Array | undefined;

  /** Every socket reads into this, so its contents last only for one callback. */
  get scratch(): Uint8Array {
    return (this.shared ??= new Uint8Array(SCRATCH_BYTES));
  }

  /** Room for the largest frame and the header of the next. */
  take(): Uint8Array {
    return this.spares.pop() ?? uninitialised(MAX_PACKET_BYTES + 2 * HEADER_BYTES);
  }

  give(buffer: Uint8Array): void {
    if (this.spares.length < MAX_SPARES) this.spares.push(buffer);
  }
}

// Pages that are never written cost no memory.
function uninitialised(byteLength: number): Uint8Array {
  return new Uint8Array(Buffer.allocUnsafeSlow(byteLength).buffer, 0, byteLength);
}
