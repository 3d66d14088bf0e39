import { Buffer } from 'node:buffer';
import { performance } from 'node:perf_hooks';
import { Backoff } from '../progress/backoff.js';
import { pacer } from '../progress/pacer.js';
import { WarmUp } from '../progress/warm-up.js';
import type { Endpoint } from '../provider/endpoint.js';
import { copyOut, TINY_BYTES } from './buffers.js';
import { Packet } from '../channel/packets.js';
import type { Received } from './receive.js';

const POLLS_BETWEEN_LOOKS = 128;

/**
 * Lets `receive` take a message straight from the transport, and spin briefly for one. That spares
 * the records and microtasks of a waiting receive. A caller who posts a receive before sending the
 * request would spin in vain, so each miss doubles the number of calls that only look once.
 */
export class InlineReceive {
  /** Whether `take` is asking the transport, so that the message now delivered goes to `fill`. */
  open = false;
  /** A buffer as long as the last tiny message, allocated before the spin and not after it. */
  private spare: Buffer | undefined = undefined;
  private lastLength = 0;
  private caught: Buffer | undefined = undefined;
  private caughtTag = 0;
  private readonly warmUp = new WarmUp();
  private readonly spins = new Backoff();

  constructor(private readonly spinMs: number) {}

  take(peer: object, endpoint: Endpoint, tag: number | undefined): Promise<Received> | undefined {
    this.spare ??= Buffer.alloc(this.lastLength);
    this.open = true;
    try {
      if (endpoint.deliverNext!(Packet.message, tag) === 'nothing' && this.spins.due()) {
        this.spins.report(this.spin(endpoint, tag));
      }
    } finally {
      this.open = false;
    }
    const data = this.caught;
    if (data === undefined) return undefined;
    this.caught = undefined;
    const message = { peer, tag: this.caughtTag, byteLength: data.length, data };
    // Reading a field tells V8 the shape, which spares `resolve` a search for `then`.
    pacer.charge(message.byteLength);
    return pacer.pace(Promise.resolve(message));
  }

  fill(tag: number, bytes: Uint8Array, offset: number, length: number): void {
    this.open = false;
    this.caughtTag = tag;
    if (length === this.lastLength) {
      const data = (this.caught = this.spare!);
      for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
    } else this.caught = copyOut(bytes, offset, length);
    this.spare = undefined;
    this.lastLength = length > TINY_BYTES ? 0 : length;
  }

  private spin(endpoint: Endpoint, tag: number | undefined): boolean {
    for (let start = 0; this.spinMs > 0;) {
      for (let polls = 0; polls < POLLS_BETWEEN_LOOKS; polls++) {
        if (endpoint.deliverNext!(Packet.message, tag) !== 'nothing') return true;
      }
      const now = performance.now();
      if (start === 0) start = now;
      if (now - start >= this.spinMs && !this.warmUp.goesOn(start, now)) break;
    }
    return false;
  }
}
