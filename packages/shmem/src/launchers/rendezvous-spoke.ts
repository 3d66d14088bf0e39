import {
  type ConnectOptions,
  type Context,
  HawserError,
  type MeetingPlace,
  type Peer,
} from '@hawser/core';
import type { DescribedJob } from './described-job.js';
import type { Launcher } from './launcher.js';
import { Gate, hear, tell, type Word } from './rendezvous-line.js';

/** Any PE but the first of a job without MPI. */
export class Spoke implements Launcher {
  readonly rank: number;
  readonly size: number;
  readonly oneHost: boolean;
  onLost?: Launcher['onLost'];
  onAbort?: Launcher['onAbort'];
  private hub: Peer | undefined;
  private value = '';
  private values: readonly string[] = [];
  private readonly gate = new Gate();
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
    void hear(this.hub, (word) => this.take(word)).then(({ message }) => {
      // After the second fence, which is finalize's, the PEs leave.
      if (this.fences > 1) return;
      this.gate.fail(`PE 0 is gone. ${message}`);
      this.onLost?.(`PE 0 is gone (${message})`);
    });
  }

  fence(): Promise<void> {
    const { rank, size, value } = this;
    tell(this.hub!, this.fences === 0 ? { say: 'join', rank, size, value } : { say: 'fence' });
    return this.gate.wait();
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
    if (this.hub !== undefined) tell(this.hub, { say: 'abort', status, message });
  }

  private take(word: Word): void {
    if (word.say === 'abort') this.onAbort?.(word.status, word.message);
    if (word.say !== 'go') return;
    this.values = word.values ?? this.values;
    this.fences++;
    this.gate.open();
  }
}
