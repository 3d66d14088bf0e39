import { HawserError } from '@hawser/core/provider';
import { Head } from './packets.js';

/** Far more than core's windows let a peer send while one packet is late. */
const MAX_EARLY_BYTES = 1 << 30;

/** Puts packets back in order, which `efa-direct` does not keep, and drops those that come twice. */
export class Sequencer {
  private expected = 0;
  private readonly early = new Map<number, Buffer>();
  private earlyBytes = 0;

  constructor(private readonly deliver: (bytes: Buffer, offset: number, length: number) => void) {}

  /** The bytes are borrowed. Throws if no honest peer could have sent this. */
  take(bytes: Buffer, offset: number, length: number): void {
    const sequence = bytes.readInt32LE(offset + Head.sequence);
    if (sequence !== this.expected)
      return this.keep(sequence, bytes.subarray(offset, offset + length));
    this.expected = (sequence + 1) | 0;
    this.deliver(bytes, offset, length);
    for (let next; this.early.size > 0 && (next = this.early.get(this.expected));) {
      this.early.delete(this.expected);
      this.earlyBytes -= next.length;
      this.expected = (this.expected + 1) | 0;
      this.deliver(next, 0, next.length);
    }
  }

  /** The first few of the packets before that one which have not come. */
  missingBefore(end: number, most: number): number[] {
    const missing: number[] = [];
    for (let at = this.expected; ((end - at) | 0) > 0 && missing.length < most; at = (at + 1) | 0)
      if (!this.early.has(at)) missing.push(at);
    return missing;
  }

  private keep(sequence: number, packet: Buffer): void {
    // When a NIC fails, the peer sends again whatever may not have arrived.
    if (((sequence - this.expected) | 0) < 0 || this.early.has(sequence)) return;
    this.earlyBytes += packet.length;
    if (this.earlyBytes > MAX_EARLY_BYTES)
      throw new HawserError('HAWSER_PROTOCOL', 'The peer sent too many packets out of sequence.');
    this.early.set(sequence, Buffer.from(packet));
  }
}
