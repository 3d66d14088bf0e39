import { Fifo } from '../provider/fifo.js';
import { pacer } from '../progress/pacer.js';
import type { Arrival } from './arrival.js';
import type { Message } from './receive.js';
import { ANY_TAG } from './tag-queue.js';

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

/** One peer's handlers, by tag. */
export class Subscriptions {
  private readonly byTag = new Map<number, Subscription>();
  /** The last lookup, so that a run on one tag never touches the map. */
  private recentTag = ANY_TAG;
  private recent: Subscription | undefined = undefined;

  get empty(): boolean {
    return this.byTag.size === 0;
  }

  get(tag: number): Subscription | undefined {
    if (tag !== this.recentTag) {
      this.recentTag = tag;
      this.recent = this.byTag.get(tag);
    }
    return this.recent;
  }

  /** Whether a handler could be owed a message that a receive of this tag would match. */
  overlaps(tag: number): boolean {
    return !this.empty && (tag === ANY_TAG || this.get(tag) !== undefined);
  }

  set(tag: number, subscription: Subscription | undefined): void {
    if (subscription === undefined) this.byTag.delete(tag);
    else this.byTag.set(tag, subscription);
    this.recentTag = tag;
    this.recent = subscription;
  }

  /** Removes and gives them all. */
  take(): Subscription[] {
    const all = [...this.byTag.values()];
    this.byTag.clear();
    this.recent = undefined;
    return all;
  }
}
