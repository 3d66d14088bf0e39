import { type HawserError, ignore, violation } from '../errors.js';
import { DONE } from '../progress/pacer.js';
import { TaskQueue } from '../progress/task-queue.js';
import { Deferred } from '../progress/waiting.js';
import type { Endpoint } from '../provider/endpoint.js';
import { Fifo } from '../provider/fifo.js';
import { NO_BYTES, Packet } from './packets.js';

/**
 * One endpoint's outgoing packets, in order. A task builds its packets only in its turn, so the queue
 * never holds a view of memory that may have gone.
 */
export class PacketQueue extends TaskQueue {
  /** How many packets the endpoint has accepted. */
  sent = 0;
  private confirmed = 0;
  private readonly flushes = new Fifo<{ upTo: number; done: Deferred }>();

  constructor(
    private readonly endpoint: Pick<Endpoint, 'send'>,
    /** Whether a packet is at the peer as soon as it is accepted. */
    readonly immediate: boolean,
    private readonly onFailure: (error: unknown) => void,
  ) {
    super();
  }

  /** Sends one packet now. Only the running task may call it, or anyone while the queue is idle. */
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

  /** Queues one packet. The payload is the queue's to keep. */
  post(type: number, word: number, payload: Uint8Array = NO_BYTES): void {
    this.add({ guard: undefined, attempt: () => this.send(type, word, payload), fail: ignore });
  }

  /** Whether the first `packets` packets are known to have reached the peer. */
  hasDelivered(packets: number): boolean {
    return this.immediate || this.confirmed >= packets;
  }

  /** Resolves when all that was queued is at the peer. */
  flush(): Promise<void> {
    return this.idle && this.hasDelivered(this.sent) ? DONE : this.roundTrip(this.immediate);
  }

  /** Resolves when the peer has answered a flush. With `unanswered`, once earlier tasks have run. */
  roundTrip(unanswered = false): Promise<void> {
    const done = new Deferred();
    const attempt = (): boolean => {
      if (unanswered) done.resolve();
      else if (this.send(Packet.flush, 0, NO_BYTES)) this.flushes.push({ upTo: this.sent, done });
      else return false;
      return true;
    };
    this.add({ guard: undefined, attempt, fail: done.reject });
    return done.promise;
  }

  onFlushed(): void {
    const flush = this.flushes.shift();
    if (flush === undefined) throw violation('an answer to no flush');
    this.confirmed = flush.upTo;
    flush.done.resolve();
  }

  override close(error: HawserError): void {
    super.close(error);
    queueMicrotask(() => {
      for (const { done } of this.flushes.drain()) done.reject(error);
    });
  }
}
