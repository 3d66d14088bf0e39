import type { Channels } from '../channel/channels.js';
import { MESSAGE_OVERHEAD, Packet } from '../channel/packets.js';
import { type HawserError, ignore } from '../errors.js';
import { LocalRegion } from '../memory/local-region.js';
import { isHost, spanOf } from '../memory/places.js';
import type { WaitOptions } from '../progress/cancellation.js';
import {
  type AnyOperation,
  type Memory,
  Operation,
  type Sequencer,
} from '../progress/operation.js';
import { pacer } from '../progress/pacer.js';
import { Queue } from '../progress/queue.js';
import type { Task } from '../progress/task-queue.js';
import { Batch, MAX_BATCHED_BYTES } from './batch.js';
import { Credit } from './credit.js';
import {
  type Announcement,
  type Outgoing,
  Transmission,
  type Waiting,
  type Writer,
} from './outgoing.js';
import { Rendezvous } from './rendezvous.js';

/** The memory that a waiting notice is counted as holding, beyond its data. */
const NOTICE_OVERHEAD = 2048;

/** Lets the peer read a region for itself. */
export interface Lender {
  mayLend(region: LocalRegion): boolean;
  secretFor(region: LocalRegion): string;
}

/** Sends one peer's messages, in order and within its credit. */
export class Sender implements Writer {
  readonly credit = new Credit((cost) => this.channels.packets.post(Packet.blocked, cost));
  readonly rendezvous: Rendezvous;
  /** How many messages have been sent. */
  count = 0;
  /** After the peer's orderly close, how many of them it had got. */
  peerReceived = -1;
  /** How many packets the transport had taken after the last message. */
  private lastPacket = 0;
  /** The same when a `confirm` began that has since succeeded. */
  private confirmed = 0;
  private noticeBytes = 0;
  readonly queue = new Queue<Waiting>();
  /** Whether `turn`, the one task that writes all queued messages, is in the packet queue. */
  private hasTurn = false;
  private readonly turn: Task = { guard: undefined, attempt: () => this.takeTurn(), fail: ignore };

  constructor(
    readonly channels: Channels,
    readonly scheduler: Sequencer,
    private readonly lender: Lender,
  ) {
    this.rendezvous = new Rendezvous(channels, scheduler);
  }

  /** Whether every message that has been sent is known to be at the peer. */
  get delivered(): boolean {
    return (
      this.confirmed === this.lastPacket || this.channels.packets.hasDelivered(this.lastPacket)
    );
  }

  /** Sends an eager message within this call, if none is queued and there is credit and room. */
  sendNow(bytes: Uint8Array, tag: number): boolean {
    const { packets, planner } = this.channels;
    const free = this.queue.first === undefined && packets.idle;
    return free && bytes.length <= planner.eagerLimit && this.write(bytes, tag);
  }

  /** The same from a region, unless the peer is to read that for itself. */
  sendRegionNow(source: LocalRegion, tag: number): boolean {
    const { place, offset, byteLength } = source;
    const { planner, main } = this.channels;
    if (source.freed || !isHost(place) || byteLength > planner.eagerLimit) return false;
    if (this.lender.mayLend(source)) {
      const { protocol, chosen } = planner.plan(
        'host',
        true,
        byteLength,
        this.rendezvous.runtInFlight,
      );
      if (protocol !== 'eager' || chosen.offer !== main) return false;
    }
    return this.sendNow(place.part(offset, byteLength), tag);
  }

  /** Queues a copy of a small message, while the scheduler is clear. */
  sendSoon(bytes: Uint8Array, tag: number): Promise<void> | undefined {
    if (bytes.length > Math.min(MAX_BATCHED_BYTES, this.channels.planner.eagerLimit))
      return undefined;
    const last = this.queue.last?.item;
    const batch = last instanceof Batch && last.takesMore ? last : new Batch(this);
    batch.add(bytes, tag);
    batch.result ??= this.scheduler.submit(this.operation((self) => this.enqueue(batch, self)));
    return batch.result;
  }

  /** Gives the operation that sends a message, for the caller to submit. */
  sending(message: Outgoing, options?: WaitOptions): Operation<void> {
    const body = (self: Operation<void>): Promise<void> =>
      this.enqueue(new Transmission(this, message, self), self);
    const operation = this.operation(body, message.source.place, options);
    operation.byteLength = message.source.byteLength;
    return operation;
  }

  /**
   * Sends the notice of a put or get whose bytes are visible. Once a window's worth of notices is
   * waiting, it gives a promise, which holds the leader back.
   */
  notify(leader: AnyOperation, bytes: Uint8Array, tag: number): Promise<void> | undefined {
    if (this.sendNow(bytes, tag)) return undefined;
    const send = this.sending({ source: spanOf(bytes), tag, synchronous: false });
    const cost = bytes.length + NOTICE_OVERHEAD;
    const full = this.noticeBytes >= this.channels.peerWindow;
    const leave = (): void => void (this.noticeBytes -= cost);
    if (full) send.inherit(leader);
    this.noticeBytes += cost;
    const sent = this.scheduler.follow(leader, send);
    sent.then(leave, leave);
    if (!full) return undefined;
    this.scheduler.letPass(leader);
    return sent;
  }

  /** Resolves when all messages that have been sent have reached the peer. */
  async confirm(): Promise<void> {
    const { count, lastPacket } = this;
    if (this.delivered) return;
    const { packets, main } = this.channels;
    const flushed = packets.flush();
    try {
      await (main.offload?.untilRead(lastPacket, flushed) ?? flushed);
      this.confirmed = Math.max(this.confirmed, lastPacket);
    } catch (error) {
      // A peer may well close on our last message, before it has seen the flush.
      if (this.peerReceived < count) throw error;
    }
  }

  onCredit(credit: number): void {
    this.credit.available += credit;
    this.resume();
  }

  close(error: HawserError): void {
    this.rendezvous.close(error);
    for (let next; (next = this.queue.shift());) next.fail(error);
  }

  announce({ source, synchronous, stream }: Outgoing, operation: Operation<void>): Announcement {
    const { channels, rendezvous, lender } = this;
    const { byteLength } = source;
    const region = source instanceof LocalRegion && lender.mayLend(source) ? source : undefined;
    const plan = channels.planner.plan(
      source.place.kind,
      region !== undefined,
      byteLength,
      rendezvous.runtInFlight,
    );
    channels.preferences.checkSend(source.place.kind, region !== undefined, byteLength);
    // Streams together leave half of the window to other messages, and to each other's envelopes.
    const crowded =
      stream &&
      byteLength > 0 &&
      this.credit.available - plan.inline - MESSAGE_OVERHEAD < channels.peerWindow / 2;
    const protocol = crowded ? 'long-cts' : plan.protocol;
    const inline = crowded ? 0 : plan.inline;
    const { name, ledger } = plan.chosen.offer;
    const tally = ledger.tally('send', protocol);
    operation.ledger = ledger;
    if (protocol === 'eager' && !synchronous && !stream)
      return { inline, envelope: undefined, tally };
    let from = '';
    if (protocol === 'long-cts') from = name;
    else if (protocol.endsWith('read')) from = lender.secretFor(region!);
    const id = synchronous || from !== '' ? rendezvous.nextId() : 0;
    const withdrawable = from !== '' && operation.cancellable && channels.link.has('withdraw');
    const envelope = { id, protocol, byteLength, inline, source: from, withdrawable, stream };
    return { inline, envelope, tally };
  }

  write(bytes: Uint8Array, tag: number): boolean {
    const { packets, main } = this.channels;
    if (!this.credit.covers(bytes.length) || !packets.send(Packet.message, tag, bytes))
      return false;
    this.credit.spend(bytes.length);
    this.onSent();
    main.eagerSends.count(bytes.length);
    return true;
  }

  onSent(): void {
    this.count++;
    this.lastPacket = this.channels.packets.sent;
  }

  resume(): void {
    if (this.hasTurn || this.queue.first === undefined) return;
    this.hasTurn = true;
    this.channels.packets.add(this.turn);
  }

  private operation(
    body: (self: Operation<void>) => Promise<void>,
    source?: Memory,
    options?: WaitOptions,
  ): Operation<void> {
    const operation = new Operation(this.channels.link, 'send', options, source, body);
    operation.ledger = this.channels.main.ledger;
    return operation;
  }

  private enqueue(next: Waiting, operation: Operation<void>): Promise<void> {
    const { queue } = this;
    const { error } = this.channels.link;
    if (error !== undefined) return Promise.reject(error);
    const seat = queue.push(next);
    if (queue.first === seat) this.resume();
    if (seat.taken && operation.cancellable) {
      operation.onCancel((reason) => {
        if (next.begun) return;
        const wasFirst = queue.first === seat;
        queue.remove(seat);
        next.fail(reason);
        // Not at once: the same signal may be about to cancel the next message.
        if (wasFirst) queueMicrotask(() => this.resume());
      });
    }
    return next.done.promise;
  }

  /** Writes as many messages as will go. False keeps our place at the head of the packet queue. */
  private takeTurn(): boolean {
    const { queue } = this;
    let moved = false;
    for (let seat; (seat = queue.first); moved = true) {
      const next = seat.item;
      if (moved && pacer.overdue) {
        void pacer.result.then(() => this.resume());
        break;
      }
      try {
        const outcome = next.write();
        if (outcome === 'stalled') break;
        if (outcome === 'full') {
          if (next.begun || !moved || !this.channels.packets.contended) return false;
          // Replies and credits get their turn between messages.
          this.channels.packets.add(this.turn);
          return true;
        }
      } catch (error) {
        next.fail(error);
      }
      queue.remove(seat);
      pacer.charge(1024);
    }
    this.hasTurn = false;
    return true;
  }
}
