import { Buffer } from 'node:buffer';
import { performance } from 'node:perf_hooks';
import type { Peer } from '../connection/peer.js';
import { pacer } from '../progress/pacer.js';
import type { Endpoint } from '../provider/endpoint.js';
import { copyOut, TINY_BYTES } from './arrival.js';
import { Packet } from './packets.js';
import type { Message } from './receive.js';

const POLLS_BETWEEN_LOOKS = 128;
const MAX_PAUSE = 4096;

type Blank = { -readonly [Field in keyof Message]: Message[Field] };

/**
 * Lets `receive` take a message straight from the transport, and spin briefly for one. That spares
 * the records and microtasks of a waiting receive. A caller who posts a receive before sending the
 * request would spin in vain, so each miss doubles the number of calls that only look once.
 */
export class Catcher {
  /** The packet being delivered is for us. */
  open = false;
  /** The next result, built ahead for a message like the last, while there is time to spare. */
  private blank: Blank | undefined = undefined;
  private promise: Promise<Message> | undefined = undefined;
  private lastLength = 0;
  private pause = 0;
  private pauseLeft = 0;

  constructor(private readonly spinMs: number) {}

  catch(peer: Peer, endpoint: Endpoint, tag: number | undefined): Promise<Message> | undefined {
    if (this.blank === undefined) {
      this.blank = { peer, tag: 0, byteLength: 0, data: Buffer.alloc(this.lastLength) };
      this.promise = Promise.resolve(this.blank);
    }
    this.open = true;
    try {
      if (endpoint.deliverNext!(Packet.message, tag) === 'nothing' && --this.pauseLeft < 0) {
        const hit = this.spin(endpoint, tag);
        this.pauseLeft = this.pause = hit ? 0 : Math.min(2 * this.pause + 1, MAX_PAUSE);
      }
    } finally {
      this.open = false;
    }
    return this.filled ? pacer.pace(this.promise!) : undefined;
  }

  fill(tag: number, bytes: Uint8Array, offset: number, length: number): void {
    const message = this.blank!;
    const { data } = message;
    this.open = false;
    this.blank = undefined;
    message.tag = tag;
    message.byteLength = length;
    if (length !== this.lastLength) message.data = copyOut(bytes, offset, length);
    else for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
    this.lastLength = length > TINY_BYTES ? 0 : length;
    pacer.charge(length);
  }

  private get filled(): boolean {
    return this.blank === undefined;
  }

  private spin(endpoint: Endpoint, tag: number | undefined): boolean {
    for (let deadline = 0; this.spinMs > 0;) {
      for (let polls = 0; polls < POLLS_BETWEEN_LOOKS; polls++) {
        if (endpoint.deliverNext!(Packet.message, tag) !== 'nothing') return true;
      }
      const now = performance.now();
      if (deadline === 0) deadline = now + this.spinMs;
      if (now >= deadline) break;
    }
    return false;
  }
}
