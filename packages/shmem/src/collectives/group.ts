import { HawserError, ignore, type Message } from '@hawser/core';
import { Fifo } from '@hawser/core/provider';
import type { Link } from '../links/link.js';
import type { Parts } from '../parts.js';

/** The bytes of one message. A list is its pieces laid end to end. */
export type Bytes = Uint8Array | readonly Uint8Array[];

export interface Members {
  readonly size: number;
  /** Each member's rank in the job, unless this is the whole job. */
  readonly ranks: Uint32Array | undefined;
  /** The tag that a member receives this group's messages on. */
  tagOf(rank: number): number;
}

/** The rounds of a barrier through shared memory. */
export interface BarrierFlags {
  begin(): void;
  raise(round: number, rank: number): Promise<void>;
  /** Gives `undefined` if the flag has been raised already. */
  wait(round: number): Promise<unknown> | undefined;
}

/** How many of a team's latest collectives are remembered by name. A power of two. */
const REMEMBERED = 64;

/** The members of a team, and the messages that its collectives are made of. */
export class Group {
  readonly rank: number;
  readonly size: number;
  /** Only the whole job has them, and only where it shares memory. */
  flags: BarrierFlags | undefined;
  /** How many collectives this PE has begun. */
  count = 0;
  /** The member that the running collective last sent to or waited for. */
  awaited = 0;
  busy = false;
  private readonly own: { readonly tag: number };
  private readonly names: string[] = [];
  private readonly waiting = new Fifo<() => void>();
  private broken: Error | undefined;

  constructor(
    readonly parts: Parts,
    readonly members: Members,
  ) {
    this.rank = this.rankOf(parts.links.rank)!;
    this.size = members.size;
    this.own = { tag: members.tagOf(this.rank) };
    parts.watchdog.watch(this);
  }

  /**
   * Collectives run one at a time, in the order of their calls. Gives a promise if this one must
   * wait.
   */
  enter(name: string): Promise<void> | undefined {
    if (this.busy) return this.queue(name);
    this.busy = true;
    this.begin(name);
    return undefined;
  }

  leave(): void {
    if (this.waiting.size === 0) this.busy = false;
    else this.waiting.shift()!();
  }

  async run<T>(name: string, collective: () => Promise<T>): Promise<T> {
    const turn = this.enter(name);
    if (turn !== undefined) await turn;
    try {
      return await collective();
    } finally {
      this.leave();
    }
  }

  /** The rank that is `steps` after this member's, wrapping around. */
  ahead(steps: number): number {
    return (this.rank + steps + this.size) % this.size;
  }

  jobRank(rank: number): number {
    const { ranks } = this.members;
    return ranks === undefined ? rank : ranks[rank]!;
  }

  /** The member that has this rank in the job, if there is one. */
  rankOf(jobRank: number): number | undefined {
    const rank = this.members.ranks?.indexOf(jobRank) ?? jobRank;
    return rank < 0 ? undefined : rank;
  }

  /** The name of this PE's collective with that number, counted from 1, if it is a recent one. */
  nameOf(number: number): string | undefined {
    const known = number <= this.count && number > this.count - REMEMBERED;
    return known ? this.names[number & (REMEMBERED - 1)] : undefined;
  }

  link(rank: number): Link {
    if (this.broken !== undefined) throw this.broken;
    this.awaited = rank;
    return this.parts.links.to(this.jobRank(rank));
  }

  send(rank: number, bytes: Bytes): Promise<void> {
    const link = this.link(rank);
    const options = { tag: this.members.tagOf(rank) };
    return (
      link.peer?.send(bytes, options) ?? link.connect().then((peer) => peer.send(bytes, options))
    );
  }

  /** The next message from that member, of any size. */
  next(rank: number): Promise<Message> {
    const link = this.link(rank);
    return link.peer?.receive(this.own) ?? link.connect().then((peer) => peer.receive(this.own));
  }

  /** The message must fill `into` exactly. */
  async receive(rank: number, into: Bytes): Promise<void> {
    const peer = await this.link(rank).connect();
    const expected = [into].flat().reduce((sum, { length }) => sum + length, 0);
    const { byteLength } = await peer.receive({ ...this.own, into }).catch((error: unknown) => {
      throw (error as HawserError).code === 'HAWSER_TRUNCATED' ? this.mismatch(rank) : error;
    });
    if (byteLength !== expected) throw this.mismatch(rank);
  }

  async exchange(to: number, bytes: Bytes, from: number, into: Bytes): Promise<void> {
    const sent = this.send(to, bytes);
    sent.catch(ignore);
    await this.receive(from, into);
    await sent;
  }

  /**
   * The members' messages no longer match up, so every later collective fails with this error too.
   */
  mismatch(rank: number): Error {
    return (this.broken ??= new HawserError(
      'HAWSER_INVALID_ARGUMENT',
      `PE ${this.jobRank(this.rank)} and PE ${this.jobRank(rank)} disagree about a collective. ` +
        'Every member must make the same calls, in the same order, with the same sizes and types.',
    ));
  }

  private begin(name: string): void {
    this.names[++this.count & (REMEMBERED - 1)] = name;
    this.awaited = this.rank;
  }

  private queue(name: string): Promise<void> {
    return new Promise((resolve) =>
      this.waiting.push(() => {
        this.begin(name);
        resolve();
      }),
    );
  }
}
