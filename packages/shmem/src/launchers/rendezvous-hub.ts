import { type Context, DONE, type Listener, type Peer } from '@hawser/core';
import { namePes } from '../errors.js';
import type { DescribedJob } from './described-job.js';
import type { Launcher } from './launcher.js';
import { FenceWait, readNotices, post, type Notice } from './rendezvous-notices.js';

/** PE 0 of a job without MPI, which does a launcher's work for the others. */
export class Hub implements Launcher {
  readonly rank = 0;
  readonly size: number;
  readonly oneHost: boolean;
  onLost?: Launcher['onLost'];
  onAbort?: Launcher['onAbort'];
  private readonly ranks = new Map<Peer, number>();
  private readonly values: string[] = [];
  /** The ranks that have reached the fenceWait fence. Joining the job counts as the first fence. */
  private readonly arrived = new Set<number>();
  private readonly fenceWait = new FenceWait();
  private fences = 0;

  constructor(
    job: DescribedJob,
    private readonly context: Context,
    private readonly listener: Listener,
  ) {
    ({ size: this.size, oneHost: this.oneHost } = job);
  }

  publish(value: string): Promise<void> {
    this.values[0] = value;
    void this.serveAll();
    return DONE;
  }

  fence(): Promise<void> {
    const passed = this.fenceWait.wait();
    this.arrive(0);
    return passed;
  }

  awaited(): string {
    const all = Array.from({ length: this.size }, (_, rank) => rank);
    return namePes(all.filter((rank) => !this.arrived.has(rank)));
  }

  lookUp(rank: number): Promise<string> {
    return Promise.resolve(this.values[rank]!);
  }

  finish(): Promise<void> {
    return this.context.close();
  }

  abort(status: number, message: string): void {
    for (const peer of this.ranks.keys()) post(peer, { type: 'abort', status, message });
  }

  private async serveAll(): Promise<void> {
    for await (const peer of this.context) {
      void readNotices(peer, (notice) => this.take(peer, notice)).then(({ message }) => {
        const rank = this.ranks.get(peer);
        // After the second fence, which is finalize's, the PEs leave.
        if (rank === undefined || this.fences > 1) return;
        this.fenceWait.fail(`PE ${rank} is gone. ${message}`);
        this.onLost?.(`PE ${rank} is gone (${message})`);
      });
    }
  }

  private take(peer: Peer, notice: Notice): void {
    const rank = this.ranks.get(peer);
    if (notice.type === 'abort') this.end(notice.status, notice.message);
    else if (notice.type === 'join') this.admit(peer, notice);
    else if (rank !== undefined) this.arrive(rank);
  }

  private admit(peer: Peer, { rank, size, value }: Notice & { type: 'join' }): void {
    this.ranks.set(peer, rank);
    if (size !== this.size) {
      this.end(
        1,
        `PE ${rank} has a WORLD_SIZE of ${size}, and PE 0 of ${this.size}. Give all the same.`,
      );
    } else if (this.values[rank] !== undefined) {
      this.end(
        1,
        `Two processes are PE ${rank}. Give each its own RANK, and each job its own port.`,
      );
    } else {
      this.values[rank] = value;
      this.arrive(rank);
    }
  }

  private end(status: number, message: string): void {
    this.abort(status, message);
    this.onAbort?.(status, message);
  }

  private arrive(rank: number): void {
    if (this.arrived.add(rank).size < this.size) return;
    this.arrived.clear();
    // Send every address now, so that no later look-up has to wait while PE 0 computes.
    const go: Notice = { type: 'go', values: this.fences++ === 0 ? this.values : undefined };
    const text = JSON.stringify(go);
    const sent = [...this.ranks.keys()].map((peer) => peer.send(text));
    void Promise.allSettled([...sent, this.listener.close()]).then(() => this.fenceWait.open());
  }
}
