import { markAsUntransferable } from 'node:worker_threads';
import { HawserError, invalid } from '../errors.js';
import type { HostAllocation, MemoryKind } from '../provider/memory-kind.js';
import type { Platform } from '../provider/platform.js';
import { bytesOf } from '../arguments.js';

/** Host memory in a JavaScript buffer. All its views share that buffer. */
class BufferAllocation implements HostAllocation {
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
    // Detaching it would take every other view along.
  }

  free(): void {
    // The collector does it.
  }
}

export class HeapAllocation extends BufferAllocation {
  constructor(byteLength: number) {
    super(new Uint8Array(new ArrayBuffer(byteLength)), 0n);
  }

  /** Gives every view length 0, and leaves the bytes in place for transfers in flight. */
  moveOut(): void {
    const buffer = this.bytes.buffer as ArrayBuffer;
    this.bytes = new Uint8Array(structuredClone(buffer, { transfer: [buffer] }));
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

export function registerView(view: unknown, platform: Platform | undefined): HostAllocation {
  if (!ArrayBuffer.isView(view)) throw invalid('register takes a typed array, Buffer or DataView.');
  const bytes = bytesOf(view);
  if ((bytes.buffer as { resizable?: boolean }).resizable === true) {
    throw invalid(
      'A resizable buffer could shrink under a transfer. Register one of fixed length.',
    );
  }
  markAsUntransferable(bytes.buffer);
  return new BufferAllocation(bytes, platform?.addressOf(bytes) ?? 0n);
}
