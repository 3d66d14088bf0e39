import { HEADER_BYTES, MAX_PACKET_BYTES } from './frame.js';

const SCRATCH_BYTES = 64 << 10;
const SHORT_SCRATCH_BYTES = 4 << 10;
const MAX_SPARES = 8;

/** Buffers of one size. Their contents are undefined. */
class Pool {
  private readonly spares: Uint8Array[] = [];

  constructor(readonly byteLength: number) {}

  take(): Uint8Array {
    // Pages that are never written cost no memory.
    return this.spares.pop() ?? new Uint8Array(Buffer.allocUnsafeSlow(this.byteLength).buffer);
  }

  give(buffer: Uint8Array): void {
    if (this.spares.length < MAX_SPARES) this.spares.push(buffer);
  }
}

/** The buffers of one context. Peers borrow them while bytes move, so an idle one holds none. */
export class Buffers {
  private readonly small = new Pool(128 << 10);
  private readonly large = new Pool(MAX_PACKET_BYTES + HEADER_BYTES);
  private shared: Uint8Array | undefined;

  /** Every socket reads into this, so its contents last only for one callback. */
  get scratch(): Uint8Array {
    return (this.shared ??= new Uint8Array(SCRATCH_BYTES));
  }

  /** The start of that, for a read that is expected to begin a large frame. */
  get shortScratch(): Uint8Array {
    return this.scratch.subarray(0, SHORT_SCRATCH_BYTES);
  }

  take(atLeast: number): Uint8Array {
    return this.poolFor(atLeast).take();
  }

  give(buffer: Uint8Array): void {
    this.poolFor(buffer.length).give(buffer);
  }

  private poolFor(byteLength: number): Pool {
    return byteLength <= this.small.byteLength ? this.small : this.large;
  }
}
