import type { Channel } from '../channel/channel.js';
import type { Channels } from '../channel/channels.js';
import { bufferAt, NO_BYTES, Packet } from '../channel/packets.js';
import { HawserError, violation } from '../errors.js';
import { warn } from '../observe/warn.js';
import type { Engine } from '../progress/engine.js';
import { Arrival } from './arrival.js';
import { copyOut, lendOut, Slabs, TINY_BYTES } from './buffers.js';
import { Delivery, withdrawn } from './delivery.js';
import { decodeEnvelope } from './envelope.js';
import { Flows } from './flows.js';
import { InlineReceive } from './inline-receive.js';
import { Matcher, type SharedQueues } from './matcher.js';
import type { ReadCache } from './read-cache.js';
import type { Receive, Received } from './receive.js';
import { ANY_TAG } from './tag-queue.js';
import { ReceiveWindow } from './window.js';

/** Turns one peer's packets into messages, and hands each to the matcher or to its stream. */
export class Inbox {
  readonly window: ReceiveWindow;
  readonly delivery: Delivery;
  readonly matcher: Matcher;
  readonly flows: Flows;
  /** How many messages have arrived. */
  count = 0;
  private readonly engine: Engine;
  private readonly inline: InlineReceive;
  private readonly slabs: Slabs;
  /** The message whose fragments are coming, and how many bytes have. */
  private partial: Arrival | undefined = undefined;
  private filled = 0;
  /** Messages can come before this side has finished connecting. They wait here. */
  private early: Arrival[] | undefined = [];
  private warned = false;

  constructor(
    private readonly channels: Channels,
    shared: SharedQueues,
    readCache: ReadCache,
    /** What messages give as their `peer`. */
    private readonly peer: object,
  ) {
    const { engine, config } = channels.link.services;
    this.engine = engine;
    this.inline = new InlineReceive(peer, engine.tightMs);
    this.window = new ReceiveWindow(config.core.messageWindow, {
      grant: (credit) => channels.packets.post(Packet.credit, credit),
      stalled: () => this.stalled(),
    });
    this.delivery = new Delivery(channels, this.window, readCache, peer);
    this.matcher = new Matcher(this.delivery, shared);
    this.flows = new Flows(this.delivery);
    this.slabs = new Slabs(this.window.size / 2, () => {
      for (const matcher of this.matchers) matcher.compact();
    });
  }

  get matchers(): Matcher[] {
    return [this.matcher, this.flows.matcher];
  }

  open(): void {
    const { early = [] } = this;
    this.early = undefined;
    for (const arrival of early) this.arrive(arrival);
  }

  onMessage(
    { eagerReceives }: Channel,
    tag: number,
    bytes: Uint8Array,
    offset: number,
    length: number,
  ): void {
    const { inline, matcher, window } = this;
    if (this.partial !== undefined) throw violation('a message inside another');
    window.hold(length);
    this.count++;
    // Three takers need no record of the message: a spinning receive, an idle handler, and a waiting
    // receive's target.
    const subscription = inline.open ? undefined : matcher.handlerOf(tag);
    const forHandler = subscription?.busy === false && matcher.allowsBypass;
    if (inline.open) {
      inline.fill(tag, bytes, offset, length);
      this.engine.succeeded();
    } else if (!forHandler && (subscription || !this.land(tag, bytes, offset, length))) {
      const data = copyOut(bytes, offset, length, this.slabs);
      return this.arrive(new Arrival(tag, length, data, undefined, eagerReceives));
    }
    window.release(length);
    eagerReceives.count(length);
    if (!forHandler) return;
    const data = (subscription.keepsData ? copyOut : lendOut)(bytes, offset, length);
    subscription.invoke({ peer: this.peer, tag, byteLength: length, data });
    this.engine.keepSpinning();
  }

  onEnvelope(channel: Channel, tag: number, packet: Buffer): void {
    if (this.partial !== undefined) throw violation('a message inside another');
    const envelope = decodeEnvelope(packet);
    const { inline, byteLength, protocol } = envelope;
    this.window.hold(inline);
    const bytes = inline > TINY_BYTES ? this.slabs.take(inline) : Buffer.alloc(inline);
    const tally = channel.ledger.tally('receive', protocol);
    this.delivery.inbound = channel;
    this.partial = new Arrival(tag, byteLength, bytes, envelope, tally);
    this.filled = 0;
    this.onFragment(NO_BYTES);
  }

  onFragment(bytes: Uint8Array): void {
    const { partial } = this;
    if (partial === undefined || this.filled + bytes.length > partial.inline.length) {
      throw violation('a fragment of no message');
    }
    partial.inline.set(bytes, this.filled);
    this.filled += bytes.length;
    if (this.filled < partial.inline.length) return;
    this.partial = undefined;
    this.count++;
    if (partial.envelope!.id !== 0) this.delivery.unfinished.set(partial.envelope!.id, partial);
    this.arrive(partial);
  }

  /** The sender gives a message up. One that is being fetched goes on, unless it is withdrawable. */
  onCancel(id: number): void {
    const arrival = this.delivery.unfinished.get(id);
    if (arrival?.holder !== undefined) arrival.holder.dismiss(arrival, withdrawn());
    else if (arrival !== undefined) arrival.withdrawn = true;
  }

  /** Takes the transport's next message within this call, where it would go to a new receive. */
  receiveNow(tag: number): Promise<Received> | undefined {
    const { endpoint } = this.channels.main;
    if (endpoint?.deliverNext === undefined || !this.matcher.isUncontested(tag)) return undefined;
    return this.inline.take(endpoint, tag === ANY_TAG ? undefined : tag);
  }

  post(receive: Receive, matcher = this.matcher): void {
    const { tag, into } = receive;
    const { main } = this.channels;
    if (receive.cancellation) receive.cancellation.label = this.channels.link.label;
    matcher.post(receive);
    // A poll would also take the messages behind this one, each into a buffer of its own.
    if (receive.waiting && into !== undefined && !matcher.hasHandler(tag)) {
      main.endpoint?.deliverNext?.(Packet.message, tag === ANY_TAG ? undefined : tag);
      if (!(receive.waiting as boolean)) this.engine.succeeded();
    }
    if (!receive.waiting) return;
    this.window.watchForStall();
    main.expectPackets();
  }

  /** Nothing more will come. What is here can still be received. */
  end(error: HawserError): void {
    this.window.close();
    for (const matcher of this.matchers) matcher.end(error);
  }

  /** Nothing more is wanted. */
  close(error: HawserError): void {
    this.window.close();
    for (const matcher of this.matchers) matcher.close(error);
  }

  private arrive(arrival: Arrival): void {
    if (this.early !== undefined) this.early.push(arrival);
    else if (arrival.withdrawn) this.delivery.drop(arrival, withdrawn());
    else if (arrival.envelope?.stream !== undefined)
      this.flows.arrive(arrival, arrival.envelope.stream);
    else this.matcher.arrive(arrival);
  }

  private land(tag: number, bytes: Uint8Array, offset: number, length: number): boolean {
    if (this.early !== undefined || !this.matcher.allowsBypass) return false;
    const receive = this.matcher.oldestReceive(tag);
    if (receive?.into === undefined) return false;
    const message = this.delivery.land(receive, tag, bufferAt(bytes, offset, length));
    if (message === undefined) return false;
    receive.leave();
    receive.succeed(message);
    return true;
  }

  private stalled(): void {
    const message =
      `The peer cannot send: ${this.window.size} bytes of its messages wait here, and none matches. ` +
      'Receive or discard them, or raise the setting core.messageWindow.';
    const error = this.channels.link.label.about(new HawserError('HAWSER_NO_RESOURCE', message));
    for (const matcher of this.matchers) matcher.failReceives(error);
    if (this.warned || !this.matcher.hasPatientWaiters) return;
    this.warned = true;
    warn(error.code, error.message);
  }
}
