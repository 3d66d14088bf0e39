import { type HawserError, ignore } from '../errors.js';
import type { Arrival } from './arrival.js';
import { isForHandler, type SharedQueues } from './matcher.js';
import type { Receive } from './receive.js';
import { TagQueue } from './tag-queue.js';

/** Receives from any peer. */
export class AnyPeer implements SharedQueues {
  /** Every peer's queued messages, a departed peer's included. */
  readonly arrivals = new TagQueue<Arrival>();
  readonly receives = new TagQueue<Receive>();
  error: HawserError | undefined = undefined;
  /** Told whether a receive is waiting. */
  onChange: (waiting: boolean) => void = ignore;

  post(receive: Receive): void {
    receive.home = this.receives;
    receive.onMove = this.changed;
    const arrival = this.arrivals.find(receive.tag, isForHandler);
    if (arrival === undefined) receive.wait();
    else arrival.holder!.match(arrival, receive);
  }

  close(error: HawserError): void {
    this.error = error;
    for (const receive of this.receives.take()) receive.fail(error);
    while (this.arrivals.oldest !== undefined) this.arrivals.oldest.item.holder!.close(error);
  }

  private readonly changed = (): void => this.onChange(this.receives.oldest !== undefined);
}
