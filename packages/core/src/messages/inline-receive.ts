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

type Blank = { -readonly [Field in keyof Received]: Received[Field] } & { data: Buffer };

/**
 * Lets `receive` take a message straight from the transport, and spin briefly for one. That spares
 * the records and microtasks of a waiting receive. A caller who posts a receive before sending the
 * request would spin in vain, so each miss doubles the number of calls that only look once.
 */
export class InlineReceive {
  /** Whether `take` is asking the transport, so that the message now delivered goes to `fill`. */
  open = false;
  /** The next result is made before the spin, so that little is left to do when the message comes. */
  private message: Blank | undefined = undefined;
  private result: Promise<Received> | undefined = undefined;
  /** The next result's buffer is as long as the last message, if that was tiny. */
  private lastLength = 0;
  private readonly warmUp = new WarmUp();
  private readonly spins = new Backoff();

  constructor(
    private readonly peer: object,
    private readonly spinMs: number,
  ) {}

  take(endpoint: Endpoint, tag: number | undefined): Promise<Received> | undefined {
    if (this.message === undefined) this.prepare();
    this.open = true;
    try {
      if (endpoint.deliverNext!(Packet.message, tag) === 'nothing' && this.spins.due()) {
        this.spins.report(this.spin(endpoint, tag));
      }
    } finally {
      this.open = false;
    }
    if (this.message !== undefined) return undefined;
    const result = this.result!;
    this.result = undefined;
    return pacer.pace(result);
  }

  fill(tag: number, bytes: Uint8Array, offset: number, length: number): void {
    const message = this.message!;
    this.open = false;
    if (length === this.lastLength) {
      const { data } = message;
      for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
    } else {
      message.data = copyOut(bytes, offset, length);
      message.byteLength = length;
      this.lastLength = length > TINY_BYTES ? 0 : length;
      pacer.charge(length);
    }
    message.tag = tag;
    // Last, so that a copy that throws leaves no result to hand out.
    this.message = undefined;
  }

  private prepare(): void {
    const { peer, lastLength } = this;
    const message = { peer, tag: 0, byteLength: lastLength, data: Buffer.alloc(lastLength) };
    // Reading a field tells V8 the shape, which spares `resolve` a search for `then`.
    pacer.charge(message.byteLength);
    this.result = Promise.resolve(message);
    this.message = message;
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
