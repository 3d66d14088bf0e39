import { HawserError, invalid } from '../errors.js';
import type { Span } from '../memory/places.js';
import type { Arrival, Holder } from './arrival.js';
import { outOfSlab } from './buffers.js';
import type { Receive } from './receive.js';
import { type MessageHandler, Subscription } from './subscription.js';
import { ANY_TAG, nextSequence, older, TagQueue } from './tag-queue.js';

/** The queues that all peers of a context share, for receives from any of them. */
export interface SharedQueues {
  readonly arrivals: TagQueue<Arrival>;
  readonly receives: TagQueue<Receive>;
}

/** Who gave up, if a fetch did not run its course. */
export type Quitter = 'sender' | 'receiver' | undefined;

/** Takes matched messages the rest of the way. */
export interface Courier {
  /** Where the bytes must be brought, if anywhere. Throws if the receive cannot take the message. */
  targetFor(arrival: Arrival, receive: Receive): Span | undefined;
  /** Settles the receive, if the bytes are all here and need no more than a plain copy. */
  deliverNow(arrival: Arrival, receive: Receive, target: Span | undefined): boolean;
  /** `onEnd` says whether the party that did not quit has gone back to wait for another match. */
  fetch(
    arrival: Arrival,
    receive: Receive,
    target: Span,
    onEnd: (quitter: Quitter) => boolean,
  ): void;
  /** Tells the sender that it need wait no longer. */
  drop(arrival: Arrival, error: HawserError | undefined): void;
}

export const isForHandler = ({ holder, tag }: Arrival): boolean => holder!.hasHandler(tag);

/** Matches one peer's messages with handlers and receives, in the order of their arrival. */
export class Matcher implements Holder {
  /** Why no more will come. */
  error: HawserError | undefined = undefined;
  readonly arrivals = new TagQueue<Arrival>();
  readonly receives = new TagQueue<Receive>();
  private readonly handlers = new Map<number, Subscription>();
  /** The last lookup, so that a run on one tag never touches the map. */
  private recentTag = ANY_TAG;
  private recentHandler: Subscription | undefined = undefined;
  /** For each tag with a fetch in flight: how many there are, and its latest match. */
  private readonly fetching = new Map<number, { count: number; latest: number }>();
  private latestMatch = 0;
  private lastCompaction = 0;
  /** What messages are turned away with, once nothing more is wanted. */
  private refusal: HawserError | undefined = undefined;

  constructor(
    private readonly courier: Courier,
    private readonly shared?: SharedQueues,
  ) {}

  get empty(): boolean {
    return this.arrivals.oldest === undefined;
  }

  /** Whether a message may be handed over without passing through `arrive`. */
  get allowsBypass(): boolean {
    return this.fetching.size === 0 && this.refusal === undefined;
  }

  /** Whether something waits that other peers could serve, or that may be meant to wait. */
  get hasPatientWaiters(): boolean {
    return this.handlers.size > 0 || this.shared?.receives.oldest !== undefined;
  }

  handlerOf(tag: number): Subscription | undefined {
    if (tag !== this.recentTag) {
      this.recentTag = tag;
      this.recentHandler = this.handlers.get(tag);
    }
    return this.recentHandler;
  }

  /** With ANY_TAG, whether there is any handler. */
  hasHandler(tag: number): boolean {
    return this.handlers.size > 0 && (tag === ANY_TAG || this.handlerOf(tag) !== undefined);
  }

  /** Whether the next message that a new receive of this tag matches would go to that receive. */
  isUncontested(tag: number): boolean {
    return (
      this.error === undefined &&
      this.fetching.size === 0 &&
      !this.arrivals.overlaps(tag) &&
      !this.receives.overlaps(tag) &&
      this.shared?.receives.overlaps(tag) !== true &&
      !this.hasHandler(tag)
    );
  }

  /** Of this peer's and those from any peer. */
  oldestReceive(tag: number): Receive | undefined {
    const { receives } = this;
    const shared = this.shared?.receives;
    const ours = older(receives.oldestOf(tag), receives.oldestOf(ANY_TAG));
    return older(ours, older(shared?.oldestOf(tag), shared?.oldestOf(ANY_TAG)))?.item;
  }

  arrive(arrival: Arrival): void {
    const { tag, sequence } = arrival;
    if (this.refusal !== undefined) return this.courier.drop(arrival, this.refusal);
    const subscription = this.handlerOf(tag);
    if (subscription === undefined && this.offer(arrival)) return;
    arrival.holder = this;
    arrival.entry = this.arrivals.push(tag, arrival, sequence);
    arrival.sharedEntry = this.shared?.arrivals.push(tag, arrival, sequence);
    subscription?.wake();
  }

  /** Gives the receive the oldest message that it matches, or makes it wait. */
  post(receive: Receive): void {
    const home = (receive.home ??= this.receives);
    const arrivals = home === this.receives ? this.arrivals : this.shared!.arrivals;
    const arrival = arrivals.find(receive.tag, isForHandler);
    if (arrival !== undefined) arrival.holder!.match(arrival, receive);
    else if (this.error !== undefined) receive.fail(this.error);
    else receive.wait();
  }

  match(arrival: Arrival, receive: Receive): boolean {
    const { courier, fetching } = this;
    let target: Span | undefined;
    try {
      target = courier.targetFor(arrival, receive);
    } catch (error) {
      receive.fail(error);
      return false;
    }
    this.remove(arrival);
    const now = ++this.latestMatch;
    const known = fetching.size > 0 ? fetching.get(arrival.tag) : undefined;
    if (known !== undefined) known.latest = now;
    if (courier.deliverNow(arrival, receive, target)) return true;
    const record = known ?? { count: 0, latest: now };
    record.count++;
    fetching.set(arrival.tag, record);
    courier.fetch(arrival, receive, target!, (quitter) => {
      if (--record.count === 0) fetching.delete(arrival.tag);
      // Going back after a later message has been matched would put the two out of order.
      if (quitter === undefined || record.latest > now || this.error !== undefined) return false;
      if (quitter === 'receiver') this.arrive(arrival);
      else if (receive.home === undefined || (receive.tag === ANY_TAG && this.latestMatch > now))
        return false;
      else this.post(receive);
      return true;
    });
    return true;
  }

  /** Gives the function that unsubscribes. `refusal` is as for `Subscription`. */
  subscribe(tag: number, handler: MessageHandler, refusal?: HawserError): () => void {
    if (this.refusal !== undefined) throw this.error!;
    if (this.hasHandler(tag)) {
      throw invalid(`Tag ${tag} has a handler already. Unsubscribe that one first.`);
    }
    const oldest = (): Arrival | undefined => this.arrivals.oldestOf(tag)?.item;
    const subscription = new Subscription(handler, oldest, refusal);
    this.handlers.set(tag, subscription);
    this.forgetRecent();
    subscription.wake();
    return () => {
      subscription.stop();
      if (this.handlers.get(tag) !== subscription) return;
      this.handlers.delete(tag);
      this.forgetRecent();
      for (let next = oldest(); next !== undefined && this.offer(next);) next = oldest();
    };
  }

  dismiss(arrival: Arrival, error: HawserError | undefined): void {
    this.remove(arrival);
    this.courier.drop(arrival, error);
  }

  /** Drops the queued messages with this tag, or all of them, and says how many there were. */
  discard(tag: number | undefined, error?: HawserError): number {
    const dropped = this.arrivals.take(tag);
    for (const arrival of dropped) this.dismiss(arrival, error);
    return dropped.length;
  }

  /** Gives a buffer of its own to each message that was already waiting at the last call. */
  compact(): void {
    for (
      let entry = this.arrivals.oldest;
      entry && entry.sequence < this.lastCompaction;
      entry = entry.newer
    ) {
      entry.item.inline = outOfSlab(entry.item.inline);
    }
    this.lastCompaction = nextSequence();
  }

  failReceives(error: HawserError): void {
    for (const receive of this.receives.take()) receive.fail(error);
  }

  /** Nothing more will come. What is here can still be received. */
  end(error: HawserError): void {
    this.error ??= error;
    this.failReceives(error);
  }

  /** Nothing more is wanted. Dropping it all lets a peer that is closing too finish its sends. */
  close(error: HawserError): void {
    this.end((this.error = error));
    this.refusal = new HawserError(
      'HAWSER_CLOSED',
      'The peer closed without receiving this message.',
    );
    this.handlers.clear();
    this.forgetRecent();
    this.discard(undefined, this.refusal);
  }

  private forgetRecent(): void {
    this.recentTag = ANY_TAG;
    this.recentHandler = undefined;
  }

  private offer(arrival: Arrival): boolean {
    for (let receive; (receive = this.oldestReceive(arrival.tag));) {
      receive.leave();
      if (this.match(arrival, receive)) return true;
    }
    return false;
  }

  private remove(arrival: Arrival): void {
    if (arrival.entry !== undefined) this.arrivals.remove(arrival.entry);
    if (arrival.sharedEntry !== undefined) this.shared!.arrivals.remove(arrival.sharedEntry);
    arrival.holder = arrival.entry = arrival.sharedEntry = undefined;
  }
}
