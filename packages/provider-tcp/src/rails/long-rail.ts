import type net from 'node:net';
import { performance } from 'node:perf_hooks';
import { Fifo, type PeerLink, violation } from '@hawser/core/provider';
import { planArguments, type RailRecord, tcpAddon } from '@hawser/native';
import type { Rail } from './berth.js';
import type { Carrier, Lane } from './lane.js';
import type { Piece, Spreader } from './spreader.js';
import type { Driven, Threads } from './threads.js';

/** Pieces of long puts and gets, which a thread moves straight from and to their memory. */
export class LongRail implements Rail, Carrier<Piece> {
  load = 0;
  private readonly driven: Driven;
  private readonly unanswered = new Fifo<Piece>();
  private answered = 0;

  constructor(
    socket: net.Socket,
    threads: Threads,
    link: PeerLink,
    private readonly spreader: Spreader,
    private readonly lane: Lane<Piece>,
    onBreak: (cause: Error) => void,
  ) {
    const onNews = (): void => {
      this.takeAnswers();
      const fault = tcpAddon().tcpFaultOf(this.driven.handle);
      if (fault === undefined) return spreader.spread();
      if (fault.malformed) link.fail(violation(fault.message));
      else onBreak(new Error(fault.message));
    };
    this.driven = threads.drive(socket, undefined, { link, onNews });
    lane.carriers.add(this);
  }

  carry(piece: Piece): void {
    const { isPut, exposure, memory } = piece.job;
    tcpAddon().tcpPost(this.driven.handle, isPut, exposure, memory, ...planArguments(piece.plan));
    this.unanswered.push(piece);
  }

  stop(): void {
    this.driven.release();
    this.lane.remove(this);
  }

  settle({ finished, outcomes }: RailRecord): void {
    const declined = new Set(outcomes.map(([index]) => index));
    for (const piece of this.unanswered.drain()) {
      const index = this.answered++;
      if (declined.has(index)) this.spreader.end(piece, false);
      else if (piece.job.isPut && index < finished) this.spreader.end(piece, true);
      else this.spreader.repeat(piece);
    }
    this.spreader.spread();
  }

  private takeAnswers(): void {
    const now = performance.now();
    for (const served of tcpAddon().tcpTakeAnswers(this.driven.handle)) {
      const piece = this.unanswered.shift()!;
      this.answered++;
      this.lane.onCarried(this, piece, now);
      this.spreader.end(piece, served === 1);
    }
  }
}
