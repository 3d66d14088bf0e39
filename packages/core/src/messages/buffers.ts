// The buffers that hold the bytes of short messages.
import { Buffer } from 'node:buffer';
import { canForbidTransfer, forbidTransfer } from '../memory/untransferable.js';

/** Up to this, V8 keeps a buffer on its heap, where it is cheapest, and a loop beats a subarray. */
export const TINY_BYTES = 64;
const SLAB_BYTES = 8 << 10;
/** A slab that could be transferred would take other messages with it, so then none is used. */
const OWN_BUFFER_BYTES = canForbidTransfer ? SLAB_BYTES / 2 : 0;

/** Deno 2.8 lets its pool of small buffers be transferred, with all else that is in it. */
const POOL_IS_SAFE = !('deno' in process.versions);

export function bufferForMessage(length: number): Buffer {
  return POOL_IS_SAFE ? Buffer.allocUnsafe(length) : Buffer.allocUnsafeSlow(length);
}

export function copyOut(bytes: Uint8Array, offset: number, length: number, slabs?: Slabs): Buffer {
  if (length > TINY_BYTES) {
    const data = slabs?.take(length) ?? bufferForMessage(length);
    data.set(new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length));
    return data;
  }
  const data = Buffer.alloc(length);
  for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
  return data;
}

/**
 * Cuts small buffers from slabs, as Node's pool does. One message that is never received keeps its whole
 * slab, so each peer has its own, and `onSpent` is told now and then to move such messages out.
 */
export class Slabs {
  private slab = new ArrayBuffer(0);
  private used = SLAB_BYTES;
  private spent = 0;

  constructor(
    private readonly budget: number,
    private readonly onSpent: () => void,
  ) {}

  take(length: number): Buffer {
    if (length >= OWN_BUFFER_BYTES) return Buffer.allocUnsafeSlow(length);
    if (this.used + length > SLAB_BYTES) this.renew();
    const data = Buffer.from(this.slab, this.used, length);
    this.used += (length + 7) & ~7;
    return data;
  }

  private renew(): void {
    forbidTransfer((this.slab = Buffer.allocUnsafeSlow(SLAB_BYTES).buffer));
    this.used = 0;
    if ((this.spent += SLAB_BYTES) < this.budget) return;
    this.spent = 0;
    this.onSpent();
  }
}

/** The same bytes, in a buffer that keeps nothing else alive. */
export function outOfSlab(data: Buffer): Buffer {
  if (data.length <= TINY_BYTES || data.buffer.byteLength === data.length) return data;
  const own = Buffer.allocUnsafeSlow(data.length);
  own.set(data);
  return own;
}

const loans = Array.from({ length: TINY_BYTES + 1 }, (_, length) => Buffer.allocUnsafeSlow(length));
/** The loan of 8 bytes. That is the usual short message, and two stores are quicker than a loop. */
let halves = new Int32Array(loans[8]!.buffer);

/** A copy that may be overwritten by the next call. */
export function lendOut(bytes: Uint8Array, offset: number, length: number): Buffer {
  const data = loans[length];
  // A borrower may have transferred it.
  if (data?.length !== length) return copyOut(bytes, offset, length);
  if (length === 8) {
    const low = int32At(bytes, offset);
    const high = int32At(bytes, offset + 4);
    halves[0] = low;
    halves[1] = high;
  } else {
    for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
  }
  return data;
}

/** Leaves a loan with its borrower for good. */
export function giveAway(data: Buffer): void {
  const { length } = data;
  if (loans[length] !== data) return;
  loans[length] = Buffer.allocUnsafeSlow(length);
  if (length === 8) halves = new Int32Array(loans[8]!.buffer);
}

function int32At(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}
