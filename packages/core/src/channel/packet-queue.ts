import { type HawserError, violation } from '../errors.js';
import { Fifo } from '../provider/fifo.js';
import { DONE } from '../progress/pacer.js';
import { Deferred } from '../progress/waiting.js';
import type { Endpoint } from '../provider/endpoint.js';
import { NO_BYTES, Packet } from './packets.js';

/**
 * Tries to send, and says whether it has finished. It builds its packets only when asked, so that it
 * never holds a buffer that may have gone. With an error, it gives up.
 */
export type Writer = (error: HawserError | undefined) => boolean;

/** One endpoint's outgoing packets, in order. */
export class Lane {
  /** How many packets the endpoint has accepted. */
  sent = 0;
  private confirmed = 0;
  private readonly writers = new Fifo<Writer>();
  private readonly flushes = new Fifo<{ upTo: number; done: Deferred }>();
  private writing = false;
  private error: HawserError | undefined = undefined;

  constructor(
    private readonly endpoint: Endpoint,
    readonly immediate: boolean,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get idle(): boolean {
    return this.writers.size === 0 && this.error === undefined;
  }

  /** For writers, and for anyone while the lane is idle. */
  send(
    type: number,
    word: number,
    payload: Uint8Array,
    prefix?: Uint8Array,
    lent?: boolean,
  ): boolean {
    try {
      if (!this.endpoint.send!(type, word, payload, prefix, lent)) return false;
    } catch (error) {
      this.onFailure(error);
      return false;
    }
    this.sent++;
    return true;
  }

  write(writer: Writer): void {
    if (this.error !== undefined) {
      writer(this.error);
      return;
    }
    this.writers.push(writer);
    if (this.writers.size === 1) this.resume();
  }

  /** The payload is the lane's to keep. */
  post(type: number, word: number, payload: Uint8Array = NO_BYTES): void {
    this.write((error) => error !== undefined || this.send(type, word, payload));
  }

  resume(): void {
    if (this.writing) return;
    this.writing = true;
    while (this.writers.peek()?.(undefined)) this.writers.shift();
    this.writing = false;
  }

  /** Whether the first so many packets are known to be at the peer. */
  hasDelivered(packets: number): boolean {
    return this.immediate || this.confirmed >= packets;
  }

  /** Resolves when all that was written is at the peer. */
  flush(): Promise<void> {
    return this.idle && this.hasDelivered(this.sent) ? DONE : this.roundTrip(this.immediate);
  }

  /** Resolves when the peer has answered, or if `unanswered` when it is this call's turn. */
  roundTrip(unanswered = false): Promise<void> {
    const done = new Deferred();
    this.write((error) => {
      if (error !== undefined) done.reject(error);
      else if (unanswered) done.resolve();
      else if (this.send(Packet.flush, 0, NO_BYTES)) this.flushes.push({ upTo: this.sent, done });
      else return false;
      return true;
    });
    return done.promise;
  }

  onFlushed(): void {
    const flush = this.flushes.shift();
    if (flush === undefined) throw violation('an answer to no flush');
    this.confirmed = flush.upTo;
    flush.done.resolve();
  }

  fail(error: HawserError): void {
    this.error ??= error;
    // Not under a writer that is running.
    queueMicrotask(() => {
      for (const writer of this.writers.drain()) writer(error);
      for (const { done } of this.flushes.drain()) done.reject(error);
    });
  }
}
