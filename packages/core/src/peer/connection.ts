import { HawserError, ignore, toHawserError, violation } from '../errors.js';
import { debug, peerEvents } from '../observe/events.js';
import { warn } from '../observe/warn.js';
import { Attachments } from '../rma/attachments.js';
import type { Exposure } from '../channel/exposure.js';
import { Grants } from '../rma/grant.js';
import { PeerBoard } from '../progress/board.js';
import type { WaitOptions } from '../progress/cancellation.js';
import { PassingMap } from '../progress/passing-map.js';
import { Deferred } from '../progress/waiting.js';
import { Assembler } from '../messages/assembler.js';
import { Inbox } from '../messages/matcher.js';
import type { Lane } from '../channel/packet-queue.js';
import { Outbox, type Outgoing } from '../messages/sender.js';
import { ReadCache } from '../messages/read-cache.js';
import { MessagePlanner } from '../selection/message-plan.js';
import type { Locality } from '../selection/rule.js';
import type { Services } from '../services.js';
import { Calls } from '../control/calls.js';
import {
  CONTROL,
  controlEndpoint,
  controlIface,
  deliverControlPacket,
} from '../channel/control-transport.js';
import { errorFields, Fields } from '../control/fields.js';
import { closeAll, type Frame, FrameType } from '../control/frames.js';
import type { Proven } from '../control/handshake.js';
import { Operation } from '../progress/operation.js';
import { Path } from '../channel/channel.js';
import { Peer } from '../api/peer.js';
import { Scheduler } from './scheduler.js';

/** How long a cancelled operation has to drain before its peer is closed. */
const GRACE_MS = 1000;
/** An orderly close ends the data sockets too, and that news can overtake the goodbye. */
const VERDICT_MS = 200;
/** A woken peer is about to answer, and a second sleep would cost more than waiting for it. */
const LINGER_MICROSECONDS = 150;

function closedByPeer(): HawserError {
  return new HawserError('HAWSER_CLOSED', 'The peer has closed the connection.');
}

/** Everything that belongs to one peer, and its lifetime. */
export class Connection {
  readonly peer: Peer;
  readonly locality: Locality;
  readonly calls: Calls;
  readonly board: PeerBoard;
  readonly scheduler = new Scheduler(this);
  readonly inbox: Inbox;
  readonly assembler: Assembler;
  readonly outbox = new Outbox(this);
  readonly attachments: Attachments;
  readonly readCache = new ReadCache(this);
  readonly exposures = new PassingMap<number, Exposure>();
  /** The transports that reach the peer, and the control link last. */
  paths: Path[];
  /** By transport, why it does not. */
  readonly unusable = new Map<string, string>();
  readonly packetLimits = new Map<string, number>();
  peerWindow = Infinity;
  /** Set by `open`, before the application sees the peer. */
  planner!: MessagePlanner<Path>;
  /** The one that messages take. */
  lane: Lane;
  /** Why nothing more can be done. */
  error: HawserError | undefined = undefined;
  /** After the peer's orderly close, how many of our messages it had got. */
  peerReceived: number | undefined = undefined;
  /** Resolves, with the error unless the end was orderly, once nothing is in flight. */
  readonly closed = new Deferred<HawserError | undefined>();
  private readonly control: Path;
  private readonly grants: Grants;
  private readonly linkEnded = new Deferred();
  private closing: Promise<void> | undefined = undefined;

  constructor(
    readonly services: Services,
    readonly proven: Proven,
    readonly dialled: boolean,
    name: string | undefined,
  ) {
    const { frames } = proven;
    this.locality = frames.socket.locality;
    this.calls = new Calls(frames, (error) => this.fail(error));
    this.board = new PeerBoard(services.platform, () => {
      if (this.error === undefined) frames.send(FrameType.wake, []);
      services.engine.stir(LINGER_MICROSECONDS);
    });
    this.inbox = new Inbox(this);
    this.assembler = new Assembler(this.inbox);
    this.attachments = new Attachments(this);
    this.grants = new Grants(this);
    this.control = new Path(this, CONTROL, controlIface);
    this.control.use(controlEndpoint(frames));
    this.paths = [this.control];
    this.lane = this.control.lane!;
    this.peer = new Peer(this, name);
    this.calls.handle('goodbye', (details) => {
      this.onGoodbye(new Fields(details));
      return undefined;
    });
    frames.reader = {
      frame: (frame) => this.onFrame(frame),
      broken: (error) => this.fail(error),
      drain: () => this.control.link.resume(),
      end: (error) => {
        this.readRemainder();
        this.end(error, false);
        this.linkEnded.resolve();
      },
    };
  }

  get usable(): boolean {
    return this.error === undefined && this.closing === undefined;
  }

  /** The transports are settled. */
  open(): void {
    const { services } = this;
    this.planner = new MessagePlanner(this.paths, this.locality, services.config.rules, (kind) =>
      services.memories.hasMet(kind),
    );
    this.lane = this.planner.main.lane!;
    this.outbox.onCredit(this.peerWindow);
    this.inbox.open();
    debug('peer %s connected; messages go by %s', this.peer.id, this.planner.main.name);
    if (peerEvents.hasSubscribers) peerEvents.publish({ event: 'connected', peer: this.peer });
  }

  checkAlive(): void {
    if (this.error !== undefined) throw this.error;
    if (this.board.alive) return;
    // The board is ahead of the control link's news.
    if (this.board.closedInOrder) throw closedByPeer();
    throw new HawserError('HAWSER_PEER_LOST', 'The peer is gone. It exited or was killed.');
  }

  expectPackets(): void {
    this.planner.main.expectPackets();
  }

  sending(message: Outgoing, options: WaitOptions | undefined): Operation<void> {
    const operation: Operation<void> = new Operation(
      this,
      'send',
      options,
      [message.source.place],
      () => this.outbox.send(operation, message),
    );
    operation.ledger = this.planner.main.ledger;
    return operation;
  }

  hasUnflushedPuts(): boolean {
    const { paths } = this;
    for (let i = 0; i < paths.length; i++) if (paths[i]!.direct?.unflushed) return true;
    return false;
  }

  async flushPuts(): Promise<void> {
    try {
      for (const { direct } of this.paths) await direct?.flush();
    } catch (error) {
      this.fail(toHawserError(error, 'HAWSER_PEER_LOST', 'flush'));
      throw this.error!;
    }
  }

  startGrace({ code, message }: HawserError): () => void {
    const reason = `${message} It had started and did not drain within ${GRACE_MS} ms, so the peer was closed.`;
    const timer = setTimeout(
      () => this.fail(new HawserError('HAWSER_PEER_LOST', reason, { cause: code })),
      GRACE_MS,
    );
    return () => clearTimeout(timer);
  }

  failPath(path: Path, error: HawserError): void {
    if (error.code === 'HAWSER_PROTOCOL' && path.open) this.fail(error);
    else setTimeout(() => path.open && this.lose(error), VERDICT_MS).unref();
  }

  fail(error: HawserError): void {
    this.calls.notify('goodbye', { error: errorFields(error) });
    this.end(error, false);
  }

  /** Lets what was started finish, and sees that messages have arrived, before it says goodbye. */
  close(): Promise<void> {
    return (this.closing ??= (async () => {
      const error = new HawserError('HAWSER_CLOSED', 'This peer has been closed.');
      this.scheduler.close(error);
      this.inbox.close(error);
      await this.scheduler.unsettled.idle();
      await this.inbox.delivery.fetches.idle();
      const flushes = [this.flushPuts(), ...this.paths.flatMap(({ lane }) => lane?.flush() ?? [])];
      await Promise.all(flushes.map((flush) => flush.catch(ignore)));
      this.calls.notify('goodbye', { received: this.assembler.count });
      this.end(error, true);
      await this.closed.promise;
      this.reportUnflushed();
    })());
  }

  /** A host that has vanished never ends the link, and the kernel retransmits for 15 minutes. */
  private lose(error: HawserError): void {
    this.fail(error);
    if (this.locality === 'remote') setTimeout(this.linkEnded.resolve, GRACE_MS).unref();
  }

  private reportUnflushed(): void {
    const failure = this.scheduler.takeFailure();
    if (failure === undefined) return;
    warn(failure.code, `A put or send failed, and no flush reported it. ${failure.message}`);
  }

  private onFrame(frame: Frame): void {
    if (frame.type !== FrameType.answer || this.error !== undefined) closeAll(frame.descriptors);
    if (this.error !== undefined) return;
    switch (frame.type) {
      case FrameType.wake:
        this.services.engine.expect();
        return this.services.watches.touch();
      case FrameType.packet:
        return deliverControlPacket(this.control.link, frame.payload);
      case FrameType.call:
        return this.calls.onCall(frame);
      case FrameType.answer:
        return this.calls.onAnswer(frame);
      default:
        throw violation(`a frame of unknown type ${frame.type}`);
    }
  }

  private onGoodbye(goodbye: Fields): void {
    this.readRemainder();
    if (goodbye.has('error')) {
      const cause = goodbye.error('error');
      this.end(
        new HawserError('HAWSER_PEER_LOST', `The peer broke off, saying: ${cause.message}`, {
          cause,
        }),
        false,
      );
    } else {
      this.peerReceived = goodbye.size('received');
      this.end(closedByPeer(), true);
    }
  }

  /** Takes in what the peer left in its queues. They are bounded, unless it is still writing. */
  private readRemainder(): void {
    const received = (): number => this.paths.reduce((sum, path) => sum + path.received, 0);
    for (let before = -1, polls = 0; before < received() && polls < 1 << 16; polls++) {
      before = received();
      this.services.engine.poll();
    }
  }

  private end(error: HawserError, orderly: boolean): void {
    if (this.error !== undefined) return;
    this.error = error;
    this.scheduler.abort(error);
    this.calls.fail(error);
    this.outbox.fail(error);
    this.inbox.end(error);
    this.grants.retire();
    for (const path of this.paths) path.close(error);
    void this.drain(error, orderly ? undefined : error);
  }

  private async drain(error: HawserError, outcome: HawserError | undefined): Promise<void> {
    const { frames } = this.proven;
    // The owner can no longer tell us of a revocation, so every key is taken as revoked now.
    const attachments = this.attachments.all();
    await Promise.allSettled(attachments.flatMap((each) => [each.stop(error), each.revoke()]));
    await this.scheduler.unsettled.idle();
    await this.inbox.delivery.fetches.idle();
    this.grants.releaseIndirect();
    if (this.board.shared !== undefined) this.services.board.readers--;
    this.board.close();
    // Ending our direction tells the peer that we no longer touch its memory. Until it does the same,
    // we must hold what we granted, but need not stay alive for that.
    frames.socket.end();
    frames.socket.keepProcessAlive(false);
    debug('peer %s closed: %s', this.peer.id, error.message);
    if (peerEvents.hasSubscribers)
      peerEvents.publish({ event: 'closed', peer: this.peer, error: outcome });
    this.closed.resolve(outcome);
    // After those who wait have had their chance to flush.
    setImmediate(() => this.reportUnflushed());
    await this.linkEnded.promise;
    this.grants.release();
    frames.destroy();
  }
}
