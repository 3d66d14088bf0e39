import { HawserError } from '../errors.js';
import type { HostAllocation, MemoryKind } from '../provider/memory-kind.js';

/** Host memory in a JavaScript buffer. All its views share that buffer. */
abstract class PlainAllocation implements HostAllocation {
  readonly kind = 'host';
  readonly byteLength: number;

  constructor(
    protected bytes: Uint8Array,
    readonly address: bigint,
  ) {
    this.byteLength = bytes.length;
  }

  openView(offset: number, byteLength: number): Uint8Array {
    return this.bytes.subarray(offset, offset + byteLength);
  }

  closeView(): void {
    // Detaching this view would detach every other, since they share a buffer.
  }

  /** The collector does the rest, even if the application keeps the freed region. */
  free(): void {
    this.bytes = new Uint8Array(0);
  }
}

/** The application's own buffer, which is never detached. */
export class BufferAllocation extends PlainAllocation {}

/** Node's pending I/O holds a detached buffer but not its bytes, so this ties the two together. */
const movedTo = new WeakMap<ArrayBuffer, ArrayBuffer>();

export class HeapAllocation extends PlainAllocation {
  constructor(byteLength: number) {
    super(new Uint8Array(new ArrayBuffer(byteLength)), 0n);
  }

  /** Gives every view length 0, and leaves the bytes in place for whatever still uses them. */
  moveOut(): void {
    const buffer = this.bytes.buffer as ArrayBuffer;
    const moved = structuredClone(buffer, { transfer: [buffer] });
    movedTo.set(buffer, moved);
    this.bytes = new Uint8Array(moved);
  }
}

/** `host` where no provider offers memory that can be shared. */
export const heapMemory: MemoryKind = {
  name: 'host',
  allocate(byteLength) {
    try {
      return new HeapAllocation(byteLength);
    } catch (cause) {
      const message = `Node could not allocate ${byteLength} bytes. Ask for less.`;
      throw new HawserError('HAWSER_NO_RESOURCE', message, { cause });
    }
  },
};
