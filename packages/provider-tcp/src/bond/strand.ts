import type net from 'node:net';
import { resetOf } from '../handle.js';
import { ignore } from '../sockets.js';
import { History } from './history.js';

const MAX_LEFT = 32;

/** A connection that is ready to take a strand's bytes. */
export interface Readied {
  readonly socket: net.Socket;
  /** Begins to read and write it. */
  start(): void;
}

/** Whoever reads and writes a strand. */
export interface StrandUser {
  /** It may give another socket for the same connection. */
  ready(socket: net.Socket): Readied;
  /** Reads no more of the last connection, and puts all that it has accepted into the history. */
  stop(): void;
  /** The history has room. */
  resume(): void;
  /** Nothing more will come. */
  onEnd(cause: Error | undefined): void;
}

/** What replaces a strand's connections. */
export interface Keeper {
  onReceived(strand: Strand): void;
  onBroken(strand: Strand, cause: Error): void;
}

/**
 * A stream of bytes that can go on over another connection. Each side then says how much it has read,
 * and the other writes the rest again, so every byte arrives once.
 */
export class Strand {
  /** Absent while it is between connections. */
  socket: net.Socket | undefined = undefined;
  history: History | undefined = new History();
  /** Without one, the strand ends with its connection. */
  keeper: Keeper | undefined = undefined;
  /** How many bytes have been read, and how many of those the peer has been told of. */
  received = 0;
  told = 0;
  /** Counts the moves that were begun. */
  generation = 0;
  over = false;
  private ending = false;
  /** The peer takes a close for the stream's end, so these stay open until it has left them too. */
  private left: net.Socket[] = [];

  constructor(readonly user: StrandUser) {}

  use(readied: Readied): void {
    const { socket } = readied;
    const broke = (cause: Error): void => {
      if (this.socket === socket) this.break(cause);
    };
    const ended = (): void => {
      const reset = socket.errored ?? resetOf(socket);
      if (reset !== undefined) broke(reset);
      else if (this.socket === socket) this.finish(undefined);
    };
    this.socket = socket.on('error', broke).on('end', ended);
    if (socket.destroyed || socket.readableEnded) process.nextTick(ended);
    readied.start();
  }

  count(byteLength: number): void {
    this.received += byteLength;
    this.keeper?.onReceived(this);
  }

  break(cause: Error): void {
    if (this.keeper === undefined || this.over) return this.finish(cause);
    this.leave();
    this.keeper.onBroken(this, cause);
  }

  /** Stops using its connection, after which `received` stands still. `next` is the one to be tried. */
  leave(next?: net.Socket): void {
    const { socket } = this;
    if (socket !== undefined) this.user.stop();
    this.socket = undefined;
    for (const each of [socket, next]) if (each) this.left.push(each.on('error', ignore).unref());
    while (this.left.length > MAX_LEFT) this.left.shift()!.destroy();
  }

  /** Goes on from where the peer has read to. */
  resume(readied: Readied, peerReceived: number): void {
    const { socket } = readied;
    const rest = this.history!.after(peerReceived);
    for (const old of this.left.splice(0)) if (old !== socket) old.destroy();
    socket.cork();
    for (const bytes of rest) socket.write(bytes);
    socket.uncork();
    if (this.ending) socket.end();
    this.use(readied);
    this.user.resume();
  }

  /** Ends our direction, after what was written. */
  end(): void {
    this.ending = true;
    this.socket?.end();
  }

  /** Nothing more will come, though our direction may go on. */
  finish(cause: Error | undefined): void {
    if (this.over) return;
    this.close();
    this.user.onEnd(cause);
  }

  /** It moves no more. The connection that it has is left to its user. */
  close(): void {
    this.over = true;
    this.keeper = this.history = undefined;
    for (const old of this.left.splice(0)) old.destroy();
  }
}
