import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
import { messageOf } from '@hawser/core';
import { PmiServer } from './pmi-server.js';
import { signalGroup, startPe } from './processes.js';
import { Reaper } from './reaper.js';

/** Signals that end the job. */
const ENDING = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** Signals that are only forwarded to the PEs. */
const FORWARDED = ['SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGCONT'] as const;
const REMEDIES: Partial<Record<string, string>> = {
  EMFILE: ' Each PE takes three descriptors here: raise the limit on open files (ulimit -n).',
  EAGAIN: " Raise the limit on processes (ulimit -u, or the container's pids limit).",
  ENOMEM: ' Start fewer PEs, or give the job more memory.',
};
/** How long a PE has to end by itself, once it has been asked to or has left the job. */
const GRACE_MS = 2000;
/** The abort request of a PE that called `exit(0)` may be read just after its process has ended. */
const SETTLE_MS = 50;

class Job {
  private readonly running = new Map<number, ChildProcess>();
  private readonly reaper = new Reaper();
  private readonly ended: number[] = [];
  private readonly server: PmiServer;
  /** Set by the first failure, or by a PE's `exit`. */
  private status: number | undefined;

  constructor(
    private readonly size: number,
    private readonly graceMs: number,
  ) {
    this.server = new PmiServer(size, {
      abort: (rank, status) =>
        this.end(
          status,
          status === 0 ? undefined : `PE ${rank} ended the job with status ${status}.`,
        ),
      change: () => this.checkForMissingPes(),
    });
  }

  async run(command: readonly string[]): Promise<number> {
    const handlers = [
      ...ENDING.map((signal) => [signal, this.interrupt] as const),
      ...FORWARDED.map((signal) => [signal, this.forward] as const),
      ['SIGTSTP', this.suspend] as const,
    ];
    for (const [signal, handler] of handlers) process.on(signal, handler);
    process.on('exit', this.kill);
    const runs = [];
    for (let rank = 0; rank < this.size && this.status === undefined; rank++) {
      runs.push(this.runPe(command, rank));
    }
    await Promise.all(runs);
    for (const [signal, handler] of handlers) process.off(signal, handler);
    this.reaper.dismiss();
    process.off('exit', this.kill);
    return this.status ?? 0;
  }

  private async runPe(command: readonly string[], rank: number): Promise<void> {
    let child: ChildProcess;
    let outcome: number | NodeJS.Signals;
    try {
      child = startPe(command, rank, this.size);
      this.running.set(rank, child);
      if (child.pid !== undefined) {
        this.reaper.watch(child.pid);
        this.server.serve(rank, child.stdio[3] as Duplex);
      }
      outcome = await new Promise((resolve, reject) => {
        child.on('error', reject).on('exit', (code, signal) => resolve(code ?? signal!));
      });
    } catch (error) {
      this.running.delete(rank);
      const { code = '' } = error as NodeJS.ErrnoException;
      const message = `PE ${rank} could not start: ${messageOf(error)}.${REMEDIES[code] ?? ''}`;
      this.end(code === 'ENOENT' ? 127 : 126, message);
      return;
    }
    signalGroup(child, 'SIGKILL');
    this.reaper.forget(child.pid!);
    this.running.delete(rank);
    if (typeof outcome === 'string')
      this.end(128 + constants.signals[outcome], `PE ${rank} was killed by ${outcome}.`);
    else if (outcome !== 0) this.end(outcome, `PE ${rank} exited with status ${outcome}.`);
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    this.ended.push(rank);
    this.checkForMissingPes();
  }

  /** Ends the job if a PE has gone that the others would wait for. */
  private checkForMissingPes(): void {
    const { stages, hasWaiters } = this.server;
    for (const rank of this.ended) {
      if (
        stages[rank] === 'finished' ||
        (stages[rank] === 'absent' && !hasWaiters) ||
        this.size === 1
      )
        continue;
      this.end(
        1,
        `PE ${rank} exited without calling ${stages[rank] === 'absent' ? 'init' : 'finalize'}.`,
      );
    }
    for (const rank of this.running.keys()) {
      if (stages[rank] !== 'left' || this.status !== undefined) continue;
      setTimeout(
        () => this.end(1, `PE ${rank} left the job without calling finalize.`),
        GRACE_MS,
      ).unref();
    }
  }

  private end(
    status: number,
    message: string | undefined,
    signal: NodeJS.Signals = 'SIGTERM',
  ): void {
    if (this.status !== undefined) return;
    this.status = status;
    if (message !== undefined) console.error(`hawser run: ${message}`);
    this.forward(signal);
    // A stopped PE would not handle the signal.
    this.forward('SIGCONT');
    setTimeout(this.kill, this.graceMs).unref();
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    // Only a second SIGINT kills at once. A scheduler may repeat its SIGTERM within the grace
    // period.
    if (this.status !== undefined && signal === 'SIGINT') this.kill();
    this.end(128 + constants.signals[signal], undefined, signal);
  };

  private readonly forward = (signal: NodeJS.Signals): void => {
    for (const child of this.running.values()) signalGroup(child, signal);
  };

  /**
   * Uses SIGSTOP, since the kernel drops SIGTSTP for a process group with no terminal, as each PE's
   * is.
   */
  private readonly suspend = (): void => {
    this.forward('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  };

  private readonly kill = (): void => this.forward('SIGKILL');
}

/** Runs a command as `size` PEs on this host, and gives the job's exit status. */
export function runJob(
  command: readonly string[],
  size: number,
  graceMs = GRACE_MS,
): Promise<number> {
  return new Job(size, graceMs).run(command);
}
