import type { Placement } from './cpus.js';
import { runPingPong } from './fabric/pingpong.js';
import { runReference } from './gpu/references.js';
import { runPair } from './pair.js';
import { runPes } from './pes/launch.js';
import type { Contender, Row } from './row.js';
import { runStart } from './start/launch.js';
import { runPerftest, type UcxTest } from './ucx/perftest.js';

export interface Rig {
  readonly placement: Placement;
  readonly ucx: string | undefined;
  readonly timeoutMs: number;
}

/** One contender's figures for one row. After a failure it runs no more, to spare the timeouts. */
export class Series {
  readonly figures: number[] = [];
  failure: string | undefined;
  /** The fastest of UCX's tunings in the first round, which later rounds keep. */
  private tuning: string | undefined;

  constructor(
    readonly contender: Contender,
    private readonly rig: Rig,
    readonly skipped: string | undefined,
  ) {}

  get ucxFlags(): string | undefined {
    if (!('ucx' in this.contender) || this.tuning === undefined) return undefined;
    return `${this.contender.ucx.flags} ${this.tuning}`.trim();
  }

  /** Gives the figure, if there is one. */
  async runRound(): Promise<number | undefined> {
    if (this.skipped !== undefined || this.failure !== undefined) return undefined;
    const { contender } = this;
    try {
      const figure = await ('job' in contender
        ? this.runJob(contender.job)
        : this.runUcx(contender.ucx));
      this.figures.push(figure);
      return figure;
    } catch (error) {
      const { message } = error as Error;
      this.failure = message.split('\n')[0];
      console.error(`  ${contender.name} failed: ${message}`);
      return undefined;
    }
  }

  private runJob(job: Row['job']): Promise<number> {
    const { placement, timeoutMs } = this.rig;
    if (job.work === 'fi_pingpong') return runPingPong(job, placement, timeoutMs);
    if (job.work === 'torch' || job.work === 'pinned')
      return runReference(job, placement, timeoutMs);
    if (job.work === 'start') return runStart(job, placement, timeoutMs);
    return job.work === 'pes'
      ? runPes(job, placement, timeoutMs)
      : runPair(job, placement, timeoutMs);
  }

  private async runUcx(test: UcxTest): Promise<number> {
    const { ucx = '', placement, timeoutMs } = this.rig;
    const run = (tuning: string) => runPerftest(ucx, test, tuning, placement, timeoutMs);
    const only = this.tuning ?? (test.tunings.length === 1 ? test.tunings[0] : undefined);
    if (only !== undefined) return run((this.tuning = only));
    let best = Infinity;
    for (const tuning of test.tunings) {
      const seconds = await run(tuning).catch((error: unknown) => {
        console.error(`  UCX with '${tuning}' failed: ${(error as Error).message}`);
        return Infinity;
      });
      if (seconds < best) [best, this.tuning] = [seconds, tuning];
    }
    if (best === Infinity) throw new Error('ucx_perftest ran with none of its settings');
    return best;
  }
}
