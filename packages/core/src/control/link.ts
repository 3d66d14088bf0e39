import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, violation } from '../errors.js';
import { PeerLedgers } from '../observe/ledgers.js';
import { PeerBoard } from '../progress/board.js';
import type { Scope } from '../progress/operation.js';
import { Doorbell } from '../progress/pollers.js';
import type { Locality } from '../selection/rule.js';
import type { Services } from '../services.js';
import { Calls } from './calls.js';
import { closeAll, type Frame, type FrameSocket, FrameType } from './frames.js';
import type { Feature, Proven } from './handshake.js';
import { PeerLabel } from './peer-label.js';

/** How long borrowed memory has to come back, once its operation is cancelled. */
export const GRACE_MS = 1000;
/** The time given to answers that had arrived unread, as after our own event loop was blocked. */
const LAST_LOOK_MS = 20;
/** A woken peer is about to answer, and a second sleep would cost more than waiting for it. */
export const LINGER_MICROSECONDS = 150;

/** What a control link reports to. */
export interface LinkOwner {
  /** Ends the connection with this error. */
  fail(error: HawserError): void;
  onPacketFrame(frame: Buffer): void;
  /** The socket has room again. */
  onDrain(): void;
  /** The peer has ended its direction of the socket. */
  onEnd(error: HawserError): void;
}

export function closedByPeer(): HawserError {
  return new HawserError('HAWSER_CLOSED', 'The peer has closed the connection.');
}

/** The authenticated socket to one peer, with the means to wake that peer and to know that it lives. */
export class ControlLink implements Scope {
  readonly frames: FrameSocket;
  readonly locality: Locality;
  readonly calls: Calls;
  readonly board: PeerBoard;
  readonly ledgers: PeerLedgers;
  readonly label: PeerLabel;
  /** Why the connection is over. */
  error: HawserError | undefined = undefined;
  /** Set where both sides can share boards. */
  doorbell: Doorbell | undefined = undefined;

  constructor(
    readonly services: Services,
    readonly proven: Proven,
    readonly dialled: boolean,
    private readonly owner: LinkOwner,
    name: string | undefined,
  ) {
    const frames = (this.frames = proven.frames);
    this.locality = frames.socket.locality;
    this.ledgers = new PeerLedgers(services.books);
    this.label = new PeerLabel(proven.incarnation, name, frames.socket.addresses);
    this.calls = new Calls(frames, (error) => this.fail(error));
    this.board = new PeerBoard(services.platform, () => {
      if (this.error === undefined) frames.send(FrameType.wake, []);
      this.unpark();
      services.engine.stir(LINGER_MICROSECONDS);
    });
    frames.reader = {
      frame: (frame) => this.onFrame(frame),
      broken: (error) => this.fail(error),
      drain: () => owner.onDrain(),
      end: (error) => owner.onEnd(error),
    };
  }

  has(feature: Feature): boolean {
    return this.proven.features.includes(feature);
  }

  check(): void {
    if (this.error !== undefined) throw this.error;
  }

  /** Also looks at the peer's board, which tells of its end sooner than the socket does. */
  checkAlive(): void {
    this.check();
    if (this.board.alive) return;
    if (this.board.closedInOrder) throw closedByPeer();
    throw this.label.about(
      new HawserError('HAWSER_PEER_LOST', 'The peer is gone. It exited or was killed.'),
    );
  }

  fail(error: HawserError): void {
    this.owner.fail(error);
  }

  /** Gives the slot to tell the peer, if it knows how to ring one. */
  addDoorbell(): number | undefined {
    if (this.has('doorbell')) this.doorbell = new Doorbell(this.services.board.takeDoorbell());
    return this.doorbell?.slot;
  }

  /** Resumes polling this peer's transports, if they were parked. */
  unpark(): void {
    if (this.doorbell !== undefined) this.services.engine.pollers.unpark(this.doorbell);
  }

  startGrace({ code, message }: HawserError): () => void {
    const reason = `${message} Its memory was still in use after ${GRACE_MS} ms, so the peer was closed.`;
    const giveUp = (): void =>
      this.fail(new HawserError('HAWSER_PEER_LOST', reason, { cause: code }));
    let timer = setTimeout(() => {
      this.unpark();
      this.services.engine.stir();
      timer = setTimeout(giveUp, LAST_LOOK_MS);
    }, GRACE_MS);
    return () => clearTimeout(timer);
  }

  /** Call it once none of the peer's memory is in use. */
  closeBoards(): void {
    const { board, engine } = this.services;
    if (this.board.shared !== undefined) board.readers--;
    this.board.close();
    if (this.doorbell === undefined) return;
    engine.pollers.retire(this.doorbell);
    board.returnDoorbell(this.doorbell.slot);
    this.doorbell = undefined;
  }

  private onFrame(frame: Frame): void {
    if (frame.type !== FrameType.answer || this.error !== undefined) closeAll(frame.descriptors);
    if (this.error !== undefined) return;
    switch (frame.type) {
      case FrameType.wake:
        this.unpark();
        this.services.engine.expect();
        return this.services.watches.touch();
      case FrameType.packet:
        return this.owner.onPacketFrame(frame.payload);
      case FrameType.call:
        return this.calls.onCall(frame);
      case FrameType.answer:
        return this.calls.onAnswer(frame);
      default:
        throw violation(`a frame of unknown type ${frame.type}`);
    }
  }
}
