import { DONE, ignore, type Peer, type RemoteRegion } from '@hawser/core';
import { orAbort } from '../limits.js';
import type { Segment } from '../memory/segment.js';

export interface Dialler {
  dial(rank: number): Promise<Peer>;
  fetchKey(link: Link, segment: Segment): Promise<string>;
}

/**
 * The connection to one PE, made on first use. Operations that need it, or a key, queue here in
 * order.
 */
export class Link {
  peer: Peer | undefined;
  /** Where that PE's messages arrive. It differs from `peer` only in a PE's link to itself. */
  receiver: Peer | undefined;
  /** Something has been issued since the last quiet. */
  dirty = false;
  /** How many operations are queued. Only at 0 may a new one go straight to the peer. */
  backlog = 0;
  private last: Promise<unknown> = DONE;
  private connecting: Promise<Peer> | undefined;
  private onAdopted: () => void = ignore;

  constructor(
    readonly rank: number,
    private readonly dialler: Dialler,
  ) {}

  adopt(peer: Peer | undefined, receiver: Peer | undefined): void {
    this.peer ??= peer;
    this.receiver ??= receiver;
    if (this.peer && this.receiver) this.onAdopted();
  }

  /** It also resolves if the other PE connects to this one first. */
  connect(): Promise<Peer> {
    if (this.peer && this.receiver) return Promise.resolve(this.peer);
    return (this.connecting ??= new Promise<Peer>((resolve, reject) => {
      this.onAdopted = () => resolve(this.peer!);
      this.dialler.dial(this.rank).catch(reject);
    }).catch((error: unknown) => {
      this.connecting = undefined;
      throw error;
    }));
  }

  /** That PE's copy of the segment, if an operation can start on it now. */
  ready(segment: Segment): RemoteRegion | undefined {
    return this.backlog === 0 ? segment.remotes[this.rank] : undefined;
  }

  attach(segment: Segment): Promise<RemoteRegion> {
    return segment.attach(this.rank, async () => {
      const peer = await this.connect();
      return peer.attach(await this.dialler.fetchKey(this, segment));
    });
  }

  /**
   * Queues an operation. It starts after those before it have started, and `needs` has resolved.
   */
  enqueue<Needed, T>(
    needs: () => Promise<Needed>,
    start: (needed: Needed) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    this.backlog++;
    const turn = this.last.then(needs).then(
      (needed) => {
        this.backlog--;
        signal?.throwIfAborted();
        return { started: start(needed) };
      },
      (error: unknown) => {
        this.backlog--;
        throw error;
      },
    );
    this.last = turn.catch(ignore);
    return orAbort(turn, signal).then(({ started }) => started);
  }

  withPeer<T>(start: (peer: Peer) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.backlog === 0 && this.peer !== undefined) return start(this.peer);
    return this.enqueue(() => this.connect(), start, signal);
  }

  withReceiver<T>(start: (receiver: Peer) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.backlog === 0 && this.receiver !== undefined) return start(this.receiver);
    return this.enqueue(
      () => this.connect(),
      () => start(this.receiver!),
      signal,
    );
  }

  fence(): void {
    if (this.backlog === 0) this.peer?.fence();
    else void this.whenStarted((peer) => peer.fence());
  }

  flush(): Promise<void> {
    if (this.backlog === 0) return this.peer?.flush() ?? DONE;
    return this.whenStarted((peer) => peer.flush());
  }

  private whenStarted(step: (peer: Peer) => Promise<void> | void): Promise<void> {
    return this.enqueue(
      () => DONE,
      async () => this.peer && step(this.peer),
    );
  }
}
