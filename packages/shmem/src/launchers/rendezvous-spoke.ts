import {
  type ConnectOptions,
  type Context,
  HawserError,
  type MeetingPlace,
  type Peer,
} from '@hawser/core';
import type { DescribedJob } from './described-job.js';
import type { Launcher } from './launcher.js';
import { FenceWait, readNotices, post, type Notice } from './rendezvous-notices.js';

/** A PE other than PE 0 of a job without MPI. It reaches the others through the hub. */
export class Spoke implements Launcher {
  readonly rank: number;
  readonly size: number;
  readonly oneHost: boolean;
  onLost?: Launcher['onLost'];
  onAbort?: Launcher['onAbort'];
  private hub: Peer | undefined;
  private value = '';
  private values: readonly string[] = [];
  private readonly fenceWait = new FenceWait();
  private fences = 0;

  constructor(
    job: DescribedJob,
    private readonly context: Context,
    private readonly place: MeetingPlace,
    private readonly options: ConnectOptions,
  ) {
    ({ rank: this.rank, size: this.size, oneHost: this.oneHost } = job);
  }

  async publish(value: string): Promise<void> {
    this.value = value;
    this.hub = await this.context.connect(this.place, this.options).catch((cause: unknown) => {
      const { code, message } = cause as HawserError;
      const denied = code === 'HAWSER_ACCESS_DENIED' && !message.includes('TLS');
      const why = denied
        ? 'Their secrets differ. Give every PE the same HAWSER_JOB_SECRET.'
        : message;
      throw new HawserError(code, `PE ${this.rank} cannot reach PE 0. ${why}`, { cause });
    });
    void readNotices(this.hub, (notice) => this.take(notice)).then(({ message }) => {
      // After the second fence, which is finalize's, the PEs leave.
      if (this.fences > 1) return;
      this.fenceWait.fail(`PE 0 is gone. ${message}`);
      this.onLost?.(`PE 0 is gone (${message})`);
    });
  }

  fence(): Promise<void> {
    const { rank, size, value } = this;
    post(this.hub!, this.fences === 0 ? { type: 'join', rank, size, value } : { type: 'fence' });
    return this.fenceWait.wait();
  }

  awaited(): string {
    return 'the PEs that have not reached PE 0, which names them';
  }

  lookUp(rank: number): Promise<string> {
    return Promise.resolve(this.values[rank]!);
  }

  finish(): Promise<void> {
    return this.context.close();
  }

  abort(status: number, message: string): void {
    if (this.hub !== undefined) post(this.hub, { type: 'abort', status, message });
  }

  private take(notice: Notice): void {
    if (notice.type === 'abort') this.onAbort?.(notice.status, notice.message);
    if (notice.type !== 'go') return;
    this.values = notice.values ?? this.values;
    this.fences++;
    this.fenceWait.open();
  }
}
