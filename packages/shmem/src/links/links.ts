import { type Context, HawserError, ignore, type Peer } from '@hawser/core';
import { toHawserError } from '@hawser/core/provider';
import { checkRank } from '../arguments.js';
import type { Launcher } from '../launchers/launcher.js';
import { eachBounded } from '../limits.js';
import type { Segment } from '../memory/segment.js';
import { type Dialler, Link } from './link.js';
import { Notes } from './notes.js';

const ASK_FOR_KEY = 'key?';

/** This PE's links, each made on first use. */
export class Links implements Dialler {
  readonly rank: number;
  readonly size: number;
  readonly notes = new Notes();
  onLost: (rank: number, error: HawserError) => void = ignore;
  /** Called when a PE closes its connection without an error. */
  onClosed: (rank: number) => void = ignore;
  private readonly byRank: (Link | undefined)[];
  private readonly ranks = new Map<Peer, number>();

  constructor(
    readonly context: Context,
    private readonly launcher: Launcher,
    keyOf: (segmentId: number) => string | undefined,
    private readonly atOnce: number,
  ) {
    ({ rank: this.rank, size: this.size } = launcher);
    this.byRank = Array.from({ length: this.size }, () => undefined);
    this.notes.handle(ASK_FOR_KEY, (id, rank) => {
      const answer = (peer: Peer): Promise<void> =>
        this.notes.post(peer, `key ${this.rank} ${id}`, keyOf(Number(id)));
      this.to(rank).connect().then(answer).catch(ignore);
    });
    void this.acceptAll();
  }

  to(rank: number): Link {
    return (this.byRank[checkRank(rank, this.size)] ??= new Link(rank, this));
  }

  /** Reads the rank from the connection's name, which holds the ranks of both ends. */
  rankOf(peer: Peer): number {
    const [from, to] = (peer.name ?? '').match(/\d+/g)?.map(Number) ?? [];
    return (from === this.rank ? to : from) ?? -1;
  }

  async dial(rank: number): Promise<Peer> {
    try {
      const address = await this.launcher.lookUp(rank);
      const name = `PE ${this.rank} to PE ${rank}`;
      // A PE may compute for any length of time before it answers.
      const peer = await this.context.connect(address, { name, timeout: Infinity });
      this.adopt(peer, true);
      return peer;
    } catch (cause) {
      const { code, message } = toHawserError(cause, 'HAWSER_UNREACHABLE', 'connect');
      throw new HawserError(code, `PE ${this.rank} cannot reach PE ${rank}. ${message}`, { cause });
    }
  }

  async fetchKey({ rank, peer }: Link, { id }: Segment): Promise<string> {
    await this.notes.post(peer!, ASK_FOR_KEY, String(id));
    const key = await this.notes.take(`key ${rank} ${id}`);
    if (key !== '') return key;
    throw new HawserError('HAWSER_NOT_SYMMETRIC', `PE ${rank} has freed that object.`);
  }

  /**
   * Runs a task on every link. Each PE starts from its own rank, so that they do not all dial the
   * same PE.
   */
  everyone(task: (link: Link) => Promise<unknown>): Promise<void> {
    const ranks = this.byRank.map((_, step) => (this.rank + step) % this.size);
    return eachBounded(ranks, this.atOnce, (rank) => task(this.to(rank)));
  }

  disconnect(atOnce: number): Promise<void> {
    const distance = (rank: number): number => (rank - this.rank + this.size) % this.size;
    const peers = [...this.ranks].sort(([, a], [, b]) => distance(a) - distance(b));
    return eachBounded(peers, atOnce, ([peer]) => peer.close());
  }

  private async acceptAll(): Promise<void> {
    for await (const peer of this.context) this.adopt(peer, false);
  }

  private adopt(peer: Peer, dialled: boolean): void {
    const rank = this.rankOf(peer);
    if (rank < 0 || rank >= this.size) {
      peer.close().catch(ignore);
      return;
    }
    if (this.ranks.has(peer)) return;
    this.ranks.set(peer, rank);
    const other = rank !== this.rank;
    this.to(rank).adopt(other || dialled ? peer : undefined, other || !dialled ? peer : undefined);
    this.notes.listenTo(peer, rank);
    void peer.closed.then((cause) => {
      if (cause === undefined) return this.onClosed(rank);
      this.notes.fail(new HawserError('HAWSER_PEER_LOST', `PE ${rank} is gone.`, { cause }));
      this.onLost(rank, cause);
    });
  }
}
