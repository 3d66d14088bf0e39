import { Fifo } from '../progress/fifo.js';
import { pacer } from '../progress/pacer.js';
import type { Arrival } from './arrival.js';
import type { Message } from './receive.js';

export type MessageHandler = (message: Message) => void;

/** A handler's exception is the application's: it is thrown on, but not through a transport. */
export function invoke(handler: MessageHandler, message: Message): void {
  try {
    handler(message);
  } catch (error) {
    process.nextTick(() => {
      throw error;
    });
  }
}

/** One `onMessage`. It sees messages in order, so those behind a long one wait for it. */
export class Subscription {
  readonly backlog = new Fifo<Arrival>();
  busy = false;

  constructor(
    readonly handler: MessageHandler,
    private readonly deliver: (arrival: Arrival) => Promise<void> | undefined,
  ) {}

  add(arrival: Arrival): void {
    this.backlog.push(arrival);
    if (!this.busy) void this.work();
  }

  private async work(): Promise<void> {
    this.busy = true;
    // A handler never runs before `onMessage` has returned.
    await pacer.result;
    for (let arrival; (arrival = this.backlog.shift());) {
      const pending = this.deliver(arrival);
      if (pending !== undefined) await pending;
      pacer.charge(0);
      if (pacer.overdue) await pacer.result;
    }
    this.busy = false;
  }
}
