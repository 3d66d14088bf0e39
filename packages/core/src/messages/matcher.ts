import type { Connection } from '../peer/connection.js';
import { HawserError, invalid } from '../errors.js';
import type { Tally } from '../observe/stats.js';
import { warn } from '../observe/warn.js';
import { pacer } from '../progress/pacer.js';
import { type Arrival, lendOut } from './arrival.js';
import { Catcher } from './inline-receive.js';
import { Delivery } from './delivery.js';
import { bufferAt, Packet } from '../channel/packets.js';
import {
  type AnyMessage,
  type Message,
  plainReceiveTag,
  Receive,
  type ReceiveOptions,
} from './receive.js';
import { invoke, type MessageHandler, Subscription, Subscriptions } from './subscription.js';
import type { Switchboard } from './any-peer.js';
import { ANY_TAG, type Entry, older, TagQueue } from './tag-queue.js';
import { ReceiveWindow } from './window.js';

/** Matches one peer's messages with handlers and receives, in the order sent. */
export class Inbox {
  readonly window: ReceiveWindow;
  readonly delivery: Delivery;
  private readonly arrivals = new TagQueue<Arrival>();
  private readonly receives = new TagQueue<Receive>();
  private readonly subscriptions = new Subscriptions();
  private readonly switchboard: Switchboard;
  private readonly catcher: Catcher;
  /** Messages can come before this side has finished connecting. They wait here. */
  private early: Arrival[] | undefined = [];
  /** Why no more will come. */
  private error: HawserError | undefined = undefined;
  private closed = false;
  private warned = false;

  constructor(private readonly connection: Connection) {
    this.switchboard = connection.services.switchboard;
    this.catcher = new Catcher(connection.services.engine.tightMs);
    this.window = new ReceiveWindow(connection.services.config.core.messageWindow, {
      grant: (credit) => connection.lane.post(Packet.credit, credit),
      stalled: () => this.stalled(),
    });
    this.delivery = new Delivery(connection, this.window);
  }

  get empty(): boolean {
    return this.arrivals.oldest === undefined;
  }

  open(): void {
    const { early = [] } = this;
    this.early = undefined;
    for (const arrival of early) this.arrive(arrival);
  }

  arrive(arrival: Arrival): void {
    if (this.early !== undefined) this.early.push(arrival);
    else if (this.closed) this.delivery.drop(arrival, peerClosed());
    else if (!this.toHandler(arrival) && !this.toReceive(arrival)) {
      if (this.empty) this.switchboard.inboxes.add(this);
      this.arrivals.push(arrival.tag, arrival);
    }
  }

  /**
   * Gives a whole eager message to a spinning receive, an idle handler or a waiting receive's
   * target, with no record of it.
   */
  takeAtOnce(
    tally: Tally,
    tag: number,
    bytes: Uint8Array,
    offset: number,
    length: number,
  ): boolean {
    const { catcher, subscriptions } = this;
    const { peer, services } = this.connection;
    if (catcher.open) {
      catcher.fill(tag, bytes, offset, length);
      services.engine.succeeded();
      this.window.release(length);
      tally.count(length);
      return true;
    }
    const subscription = subscriptions.get(tag);
    if (subscription === undefined) return this.land(tally, tag, bytes, offset, length);
    if (subscription.busy) return false;
    this.window.release(length);
    tally.count(length);
    invoke(subscription.handler, {
      peer,
      tag,
      byteLength: length,
      data: lendOut(bytes, offset, length),
    });
    services.engine.keepSpinning();
    return true;
  }

  private land(
    tally: Tally,
    tag: number,
    bytes: Uint8Array,
    offset: number,
    length: number,
  ): boolean {
    if (this.early !== undefined || this.closed) return false;
    const receive = this.oldestReceive(tag);
    if (receive?.into === undefined) return false;
    const message = this.delivery.land(receive, tag, bufferAt(bytes, offset, length));
    if (message === undefined) return false;
    receive.leave();
    receive.succeed(message);
    tally.count(length);
    return true;
  }

  receive(options: ReceiveOptions | undefined): Promise<AnyMessage> {
    return this.catch(options) ?? this.post(options);
  }

  /** Only where the transport's next message with that tag would go to this very call. */
  private catch(options: ReceiveOptions | undefined): Promise<Message> | undefined {
    const { receives, switchboard, subscriptions, connection } = this;
    const { endpoint } = connection.planner.main;
    if (endpoint?.deliverNext === undefined || this.error !== undefined) return undefined;
    const tag = plainReceiveTag(options);
    if (tag === undefined || this.arrivals.overlaps(tag)) return undefined;
    if (receives.overlaps(tag) || switchboard.receives.overlaps(tag)) return undefined;
    if (subscriptions.overlaps(tag)) return undefined;
    return this.catcher.catch(connection.peer, endpoint, tag === ANY_TAG ? undefined : tag);
  }

  private post(options: ReceiveOptions | undefined): Promise<AnyMessage> {
    const promise = new Promise<AnyMessage>((resolve, reject) => {
      const receive = new Receive(options, resolve, reject);
      if (receive.cancelled) return;
      const entry = this.oldestFor(receive);
      if (entry !== undefined) this.take(entry, receive);
      else if (this.error !== undefined) receive.fail(this.error);
      else this.wait(receive);
    });
    return pacer.pace(promise);
  }

  private wait(receive: Receive): void {
    const { connection } = this;
    const { tag, into } = receive;
    receive.wait(this.receives);
    // A poll would also take the messages behind this one, each into a buffer of its own.
    if (into !== undefined && !this.subscriptions.overlaps(tag)) {
      const { endpoint } = connection.planner.main;
      endpoint?.deliverNext?.(Packet.message, tag === ANY_TAG ? undefined : tag);
      if (!receive.waiting) return connection.services.engine.succeeded();
    }
    this.window.watchForStall();
    connection.expectPackets();
  }

  oldestFor({ tag }: Receive): Entry<Arrival> | undefined {
    return tag === ANY_TAG ? this.arrivals.oldest : this.arrivals.oldestOf(tag);
  }

  take(entry: Entry<Arrival>, receive: Receive): void {
    if (this.delivery.start(entry.item, receive)) this.arrivals.remove(entry);
    if (this.error !== undefined) this.retire();
  }

  subscribe(tag: number, handler: MessageHandler): () => void {
    const handle = (message: Message): void => invoke(handler, message);
    return this.claim(tag, handler, (arrival) => this.delivery.toHandler(arrival, handle));
  }

  /** Turns away messages with this tag, until `isLast` says so of one's length. */
  refuse(tag: number, error: HawserError, isLast: (byteLength: number) => boolean): void {
    if (this.error !== undefined || this.subscriptions.overlaps(tag)) return;
    const count = ({ byteLength }: { byteLength: number }): void => {
      if (isLast(byteLength)) unsubscribe();
    };
    const unsubscribe = this.claim(tag, count, (arrival) => {
      this.delivery.drop(arrival, error);
      count(arrival);
      return undefined;
    });
  }

  private claim(
    tag: number,
    handler: MessageHandler,
    deliver: (arrival: Arrival) => Promise<void> | undefined,
  ): () => void {
    if (this.closed) throw this.error!;
    if (this.subscriptions.overlaps(tag)) {
      throw invalid(`Tag ${tag} has a handler already. Unsubscribe that one first.`);
    }
    const subscription = new Subscription(handler, deliver);
    this.subscriptions.set(tag, subscription);
    for (const arrival of this.arrivals.take(tag)) subscription.add(arrival);
    this.retire();
    this.connection.expectPackets();
    return () => {
      if (this.subscriptions.get(tag) !== subscription) return;
      this.subscriptions.set(tag, undefined);
      for (const arrival of subscription.backlog.drain()) this.arrive(arrival);
    };
  }

  discard(tag: number): number {
    const dropped = [
      ...this.arrivals.take(tag),
      ...(this.subscriptions.get(tag)?.backlog.drain() ?? []),
    ];
    for (const arrival of dropped) this.delivery.drop(arrival, undefined);
    this.retire();
    return dropped.length;
  }

  /** The sender takes a message back, which succeeds unless it is matched. */
  withdraw(id: number): void {
    for (let entry = this.arrivals.oldest; entry !== undefined; entry = entry.newer) {
      if (entry.item.envelope?.id !== id) continue;
      this.arrivals.remove(entry);
      this.delivery.drop(entry.item, new HawserError('HAWSER_ABORTED', 'The send was withdrawn.'));
      return;
    }
  }

  /** Nothing more will come. What is here can still be received. */
  end(error: HawserError): void {
    this.error ??= error;
    this.window.close();
    for (const receive of this.receives.take()) receive.fail(error);
    this.retire();
  }

  /** Nothing more is wanted. Dropping it all lets a peer that is closing too finish its sends. */
  close(error: HawserError): void {
    this.error = error;
    this.end(error);
    this.closed = true;
    const backlogs = this.subscriptions.take().flatMap(({ backlog }) => backlog.drain());
    for (const arrival of [...this.arrivals.take(), ...backlogs]) this.arrive(arrival);
    this.switchboard.inboxes.delete(this);
  }

  /** The switchboard would otherwise hold every departed peer whose messages ever had to wait. */
  private retire(): void {
    if (this.empty) this.switchboard.inboxes.delete(this);
  }

  private toHandler(arrival: Arrival): boolean {
    const subscription = this.subscriptions.get(arrival.tag);
    subscription?.add(arrival);
    return subscription !== undefined;
  }

  private toReceive(arrival: Arrival): boolean {
    for (let receive; (receive = this.oldestReceive(arrival.tag));) {
      receive.leave();
      if (this.delivery.start(arrival, receive)) return true;
    }
    return false;
  }

  /** Of this peer's and those from any peer. */
  private oldestReceive(tag: number): Receive | undefined {
    const { receives } = this;
    const shared = this.switchboard.receives;
    const ours = older(receives.oldestOf(tag), receives.oldestOf(ANY_TAG));
    return older(ours, older(shared.oldestOf(tag), shared.oldestOf(ANY_TAG)))?.item;
  }

  private stalled(): void {
    const message =
      `The peer cannot send: ${this.window.size} bytes of its messages wait here, and none matches. ` +
      'Receive or discard them, or raise the setting core.messageWindow.';
    const error = new HawserError('HAWSER_NO_RESOURCE', message);
    for (const receive of this.receives.take()) receive.fail(error);
    // These may be served by other peers, or be meant to wait, so they are only told.
    if (!this.warned && (!this.subscriptions.empty || this.switchboard.receives.oldest)) {
      this.warned = true;
      warn(error.code, message);
    }
  }
}

function peerClosed(): HawserError {
  return new HawserError('HAWSER_CLOSED', 'The peer closed without receiving this message.');
}
