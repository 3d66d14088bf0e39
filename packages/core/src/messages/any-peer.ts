import { type HawserError, ignore } from '../errors.js';
import type { Engine } from '../progress/engine.js';
import { pacer } from '../progress/pacer.js';
import type { Arrival } from './arrival.js';
import type { Inbox } from './matcher.js';
import { type AnyMessage, Receive, type ReceiveOptions } from './receive.js';
import { type Entry, older, TagQueue } from './tag-queue.js';

/** Receives from any peer. */
export class Switchboard {
  readonly receives = new TagQueue<Receive>();
  /** Every inbox that may hold a message, a departed peer's included. */
  readonly inboxes = new Set<Inbox>();
  private error: HawserError | undefined = undefined;

  /** Told whether a receive is waiting. */
  onChange: (waiting: boolean) => void = ignore;

  constructor(private readonly engine: Engine) {}

  receive(options: ReceiveOptions | undefined): Promise<AnyMessage> {
    const promise = new Promise<AnyMessage>((resolve, reject) => {
      if (this.error !== undefined) throw this.error;
      const receive = new Receive(options, resolve, reject);
      if (receive.cancelled) return;
      let oldest: Entry<Arrival> | undefined;
      for (const inbox of this.inboxes) {
        if (inbox.empty) this.inboxes.delete(inbox);
        else oldest = older(oldest, inbox.oldestFor(receive));
      }
      if (oldest !== undefined) {
        oldest.item.inbox.take(oldest, receive);
        return;
      }
      receive.wait(this.receives, this.changed);
      this.changed();
      this.engine.stir();
    });
    return pacer.pace(promise);
  }

  readonly changed = (): void => this.onChange(this.receives.oldest !== undefined);

  close(error: HawserError): void {
    this.error = error;
    for (const receive of this.receives.take()) receive.fail(error);
    for (const inbox of this.inboxes) inbox.close(error);
    this.inboxes.clear();
  }
}
