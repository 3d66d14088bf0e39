import { setImmediate, setTimeout } from 'node:timers';
import type { Channel, MessageReader } from '../channel/channel.js';
import { Channels } from '../channel/channels.js';
import { deliverControlPacket } from '../channel/control-transport.js';
import { Negotiation } from '../channel/negotiate.js';
import { decodeError, Packet } from '../channel/packets.js';
import { errorFields, Fields } from '../control/fields.js';
import type { Proven } from '../control/handshake.js';
import { closedByPeer, ControlLink, GRACE_MS, type LinkOwner } from '../control/link.js';
import { HawserError, violation } from '../errors.js';
import type { LocalRegion } from '../memory/local-region.js';
import type { AnyPeer } from '../messages/any-peer.js';
import { Inbox } from '../messages/inbox.js';
import { ReadCache } from '../messages/read-cache.js';
import { type Lender, Sender } from '../messages/sender.js';
import { debug, peerEvents } from '../observe/events.js';
import { warn } from '../observe/warn.js';
import { Deferred } from '../progress/waiting.js';
import { Attachments } from '../rma/attachments.js';
import type { Exports } from '../rma/exports.js';
import { Grants } from '../rma/grant.js';
import type { Services } from '../services.js';
import { MAX_RUNNING, MAX_RUNNING_FAR, Scheduler } from './scheduler.js';

/** What a connection needs of its context. */
export interface Host {
  readonly services: Services;
  readonly exports: Exports;
  readonly anyPeer: AnyPeer;
  /** Makes the object by which the application knows a peer. */
  makePeer(connection: Connection, name: string | undefined): object;
}

/** One peer: it joins the floors below, and ends them in order. */
export class Connection implements LinkOwner, MessageReader, Lender {
  readonly link: ControlLink;
  readonly channels: Channels;
  readonly scheduler: Scheduler;
  readonly attachments: Attachments;
  readonly sender: Sender;
  readonly inbox: Inbox;
  readonly peer: object;
  /** Resolves, with the error unless the end was orderly, once nothing is in flight. */
  readonly closed = new Deferred<HawserError | undefined>();
  /** Resolves when the peer no longer touches our memory. */
  readonly linkEnded = new Deferred();
  /** How many calls of `flush` wait. */
  flushes = 0;
  private readonly grants: Grants;
  private closing: Promise<void> | undefined = undefined;

  constructor(
    readonly host: Host,
    proven: Proven,
    dialled: boolean,
    name: string | undefined,
  ) {
    this.link = new ControlLink(host.services, proven, dialled, this, name);
    const channels = (this.channels = new Channels(this.link, this, (error) => this.lose(error)));
    const maxRunning = this.link.locality === 'remote' ? MAX_RUNNING_FAR : MAX_RUNNING;
    this.scheduler = new Scheduler(channels, this.link.label, maxRunning);
    this.attachments = new Attachments(channels, this.scheduler);
    this.grants = new Grants(channels, host.exports);
    this.sender = new Sender(channels, this.scheduler, this);
    this.peer = host.makePeer(this, name);
    this.inbox = new Inbox(channels, host.anyPeer, new ReadCache(this.attachments), this.peer);
    this.link.calls.handle('goodbye', (details) => {
      this.onGoodbye(new Fields(details));
      return undefined;
    });
  }

  get usable(): boolean {
    return this.link.error === undefined && this.closing === undefined;
  }

  /** Agrees with the peer on the transports, and lets messages flow. */
  async open(): Promise<void> {
    const { channels, peer } = this;
    await new Negotiation(channels, this.closed.promise).run();
    this.sender.onCredit(channels.peerWindow);
    this.inbox.open();
    debug('peer %s connected; messages go by %s', this.link.proven.incarnation, channels.main.name);
    if (peerEvents.hasSubscribers) peerEvents.publish({ event: 'connected', peer });
  }

  /** A transport opens a whole allocation or none, so the peer must be entitled to all of it. */
  mayLend({ origin, roots, place, byteLength }: LocalRegion): boolean {
    if (origin === 'mapped' || roots !== this.host.services.regions) return false;
    // Staging a device's memory would cost too much. The trust table says so.
    return (
      byteLength === place.allocation.byteLength ||
      place.sort === 'device' ||
      this.grants.reaches(place)
    );
  }

  secretFor(region: LocalRegion): string {
    return this.host.exports.secretForReads(region);
  }

  onMessage(
    channel: Channel,
    tag: number,
    bytes: Uint8Array,
    offset: number,
    length: number,
  ): void {
    this.inbox.onMessage(channel, tag, bytes, offset, length);
  }

  onPacket(channel: Channel, type: number, word: number, packet: Buffer): void {
    const { inbox, sender } = this;
    switch (type) {
      case Packet.envelope:
        return inbox.onEnvelope(channel, word, packet);
      case Packet.fragment:
        return inbox.onFragment(packet);
      case Packet.cancel:
        return inbox.onCancel(word);
      case Packet.blocked:
        return inbox.window.onBlocked(word);
      case Packet.finish:
        return sender.rendezvous.onFinish(
          word,
          packet.length > 0 ? decodeError(packet) : undefined,
        );
      case Packet.credit:
        return sender.onCredit(word);
      default:
        throw violation(`a packet of unknown type ${type}`);
    }
  }

  onPacketFrame(frame: Buffer): void {
    deliverControlPacket(this.channels.control, frame);
  }

  onDrain(): void {
    this.channels.control.resume();
  }

  onEnd(error: HawserError): void {
    this.channels.readRemainder();
    this.end(error, false);
    this.linkEnded.resolve();
  }

  fail(error: HawserError): void {
    this.link.calls.notify('goodbye', { error: errorFields(error) });
    this.end(error, false);
  }

  /** Lets what was started finish, and sees that messages have arrived, before it says goodbye. */
  close(): Promise<void> {
    return (this.closing ??= (async () => {
      const { scheduler, inbox, channels } = this;
      const error = new HawserError('HAWSER_CLOSED', 'This peer has been closed.');
      scheduler.close(error);
      inbox.close(error);
      await scheduler.unsettled.idle();
      await inbox.delivery.unsettled.idle();
      // Packets of abandoned operations may be stuck behind a peer that does not answer.
      const abandoned = scheduler.active.count + inbox.delivery.active.count > 0;
      const queues = abandoned
        ? [this.sender.confirm()]
        : channels.all.flatMap(({ packets }) => packets?.flush() ?? []);
      await Promise.allSettled([channels.flushPuts(), ...queues]);
      this.link.calls.notify('goodbye', { received: inbox.count });
      this.end(error, true);
      await this.closed.promise;
      this.reportUnflushed();
    })());
  }

  /** A host that has vanished never ends the link, and the kernel retransmits for 15 minutes. */
  private lose(error: HawserError): void {
    this.fail(error);
    if (this.link.locality === 'remote') setTimeout(this.linkEnded.resolve, GRACE_MS).unref();
  }

  private reportUnflushed(): void {
    const failure = this.scheduler.takeFailure();
    if (failure === undefined) return;
    warn(failure.code, `A put or send failed, and no flush reported it. ${failure.message}`);
  }

  private onGoodbye(goodbye: Fields): void {
    this.channels.readRemainder();
    if (goodbye.has('error')) {
      const cause = goodbye.error('error');
      const message = `The peer broke off, saying: ${cause.message}`;
      this.end(new HawserError('HAWSER_PEER_LOST', message, { cause }), false);
    } else {
      this.sender.peerReceived = goodbye.size('received');
      this.end(closedByPeer(), true);
    }
  }

  private end(reason: HawserError, orderly: boolean): void {
    if (this.link.error !== undefined) return;
    const error = this.link.label.about(reason);
    this.link.error = error;
    this.scheduler.abort(error);
    this.link.calls.fail(error);
    this.sender.close(error);
    this.inbox.end(error);
    this.grants.retire();
    this.attachments.names.close();
    this.channels.close(error);
    void this.drain(error, orderly ? undefined : error);
  }

  private async drain(error: HawserError, outcome: HawserError | undefined): Promise<void> {
    const { link, peer } = this;
    const { frames } = link;
    // The owner can no longer tell us of a revocation, so every key is taken as revoked now.
    const attachments = this.attachments.all();
    const stopped = Promise.allSettled(attachments.map((each) => each.stop(error)));
    const revoked = Promise.allSettled(attachments.map((each) => each.revoke()));
    await stopped;
    await this.scheduler.active.idle();
    await this.inbox.delivery.active.idle();
    this.grants.releaseIndirect();
    link.closeBoards();
    link.ledgers.close();
    // Ending our direction tells the peer that we no longer touch its memory. A third party may still
    // be writing to a mapping of it, which delays that and nothing else.
    void revoked.then(() => frames.socket.end());
    // Until the peer does the same we must hold what we granted, but need not stay alive for that.
    frames.socket.keepProcessAlive(false);
    debug('peer %s closed: %s', link.proven.incarnation, error.message);
    if (peerEvents.hasSubscribers) peerEvents.publish({ event: 'closed', peer, error: outcome });
    this.closed.resolve(outcome);
    // Deferred, so that code which awaits `closed` can still learn of a failure by `flush`.
    setImmediate(() => this.reportUnflushed());
    await this.linkEnded.promise;
    this.grants.release();
    await revoked;
    frames.destroy();
  }
}
