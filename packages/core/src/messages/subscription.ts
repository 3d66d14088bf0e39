import { HawserError } from '../errors.js';
import { warn } from '../observe/warn.js';
import { Cancellation } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import { Deferred } from '../progress/waiting.js';
import type { Arrival } from './arrival.js';
import { giveAway } from './buffers.js';
import { Receive, type Received } from './receive.js';

export type MessageHandler = (message: Received) => unknown;

/**
 * One `onMessage`. Its messages stay in the matcher's queue until it takes them, one at a time, so
 * those behind a long one wait, and unsubscribing leaves the order as it was.
 */
export class Subscription {
  /** Whether it is working through queued messages, which a new one must not overtake. */
  busy = false;
  /** The handler has returned a promise, so it gets buffers of its own. */
  keepsData = false;
  private stopped = false;
  private fetching: Cancellation | undefined = undefined;

  constructor(
    private readonly handler: MessageHandler,
    private readonly oldest: () => Arrival | undefined,
    /** If given, messages are turned away with this, and the handler learns only their lengths. */
    private readonly refusal?: HawserError,
  ) {}

  /** A handler's exception is the application's: it is thrown on, but not through a transport. */
  invoke(message: Received): void {
    const { handler } = this;
    const { data } = message;
    try {
      const result = handler(message) as Partial<PromiseLike<unknown>> | null | undefined;
      if (typeof result?.then !== 'function') return;
      this.keepsData = true;
      giveAway(data as Buffer);
    } catch (error) {
      process.nextTick(() => {
        throw error;
      });
    }
  }

  /** Starts on the queued messages with its tag, if there are any. */
  wake(): void {
    if (!this.busy && this.oldest() !== undefined) void this.work();
  }

  /** A long message that it is fetching goes back to the queue. */
  stop(): void {
    this.stopped = true;
    this.fetching?.cancel(new HawserError('HAWSER_ABORTED', 'Its handler was unsubscribed.'));
  }

  private async work(): Promise<void> {
    this.busy = true;
    // A handler never runs before `onMessage` has returned.
    await pacer.result;
    for (let arrival; !this.stopped && (arrival = this.oldest());) {
      const pending = this.take(arrival);
      if (pending !== undefined) await pending;
      pacer.charge(0);
      if (pacer.overdue) await pacer.result;
    }
    this.busy = false;
  }

  private take(arrival: Arrival): Promise<void> | undefined {
    const { tag, byteLength } = arrival;
    const holder = arrival.holder!;
    if (this.refusal !== undefined) {
      holder.dismiss(arrival, this.refusal);
      this.handler({ peer: this, tag, byteLength, data: undefined });
      return undefined;
    }
    const fetched = arrival.whole ? undefined : new Deferred();
    const handle = (message: Received): void => {
      this.fetching = undefined;
      fetched?.resolve();
      if (!this.stopped) this.invoke(message);
    };
    // A handler has no promise to reject, so a message that it loses is a warning.
    const lose = (cause: unknown): void => {
      const error = cause as HawserError;
      this.fetching = undefined;
      fetched?.resolve();
      if (this.stopped || arrival.withdrawn) return;
      if (arrival.holder !== undefined) holder.dismiss(arrival, error);
      warn(error.code, `A message with tag ${tag} did not reach its handler. ${error.message}`);
    };
    const receive = new Receive(tag, handle, lose);
    if (fetched !== undefined) {
      receive.cancellation = this.fetching = new Cancellation('receive', undefined);
      this.fetching.cancellable = true;
    }
    holder.match(arrival, receive);
    return fetched?.promise;
  }
}
