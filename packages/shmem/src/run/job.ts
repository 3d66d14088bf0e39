import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
import { messageOf } from '../errors.js';
import { PmiServer } from './pmi-server.js';
import { signalGroup, startPe } from './processes.js';
import { Reaper } from './reaper.js';

/** These end the job. */
const ENDING = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** These are the PEs' business. */
const PASSED_ON = ['SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGCONT'] as const;
const REMEDIES: Partial<Record<string, string>> = {
  EMFILE: ' Each PE takes three descriptors here: raise the limit on open files (ulimit -n).',
  EAGAIN: " Raise the limit on processes (ulimit -u, or the container's pids limit).",
  ENOMEM: ' Start fewer PEs, or give the job more memory.',
};
/** How long a PE has to end by itself, once it has been asked to or has left the job. */
const GRACE_MS = 2000;
/** A PE's call of exit(0) may be read after its end is seen. */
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
      change: () => this.review(),
    });
  }

  async run(command: readonly string[]): Promise<number> {
    const handlers = [
      ...ENDING.map((signal) => [signal, this.interrupt] as const),
      ...PASSED_ON.map((signal) => [signal, this.passOn] as const),
      ['SIGTSTP', this.suspend] as const,
    ];
    for (const [signal, handler] of handlers) process.on(signal, handler);
    process.on('exit', this.kill);
    const lives = [];
    for (let rank = 0; rank < this.size && this.status === undefined; rank++) {
      lives.push(this.live(command, rank));
    }
    await Promise.all(lives);
    for (const [signal, handler] of handlers) process.off(signal, handler);
    this.reaper.dismiss();
    process.off('exit', this.kill);
    return this.status ?? 0;
  }

  private async live(command: readonly string[], rank: number): Promise<void> {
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
    this.review();
  }

  /** Looks for a PE that the others would wait for in vain. */
  private review(): void {
    const { stages, expectant } = this.server;
    for (const rank of this.ended) {
      if (
        stages[rank] === 'finished' ||
        (stages[rank] === 'absent' && !expectant) ||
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
    this.passOn(signal);
    // One that is stopped could not act on it.
    this.passOn('SIGCONT');
    setTimeout(this.kill, this.graceMs).unref();
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    // A scheduler may repeat its SIGTERM, and still expects the PEs to get their time.
    if (this.status !== undefined && signal === 'SIGINT') this.kill();
    this.end(128 + constants.signals[signal], undefined, signal);
  };

  private readonly passOn = (signal: NodeJS.Signals): void => {
    for (const child of this.running.values()) signalGroup(child, signal);
  };

  /** The kernel drops SIGTSTP for a process group that has no terminal, as each PE's is. */
  private readonly suspend = (): void => {
    this.passOn('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  };

  private readonly kill = (): void => this.passOn('SIGKILL');
}

/** Runs a command as so many PEs on this host, and gives the job's exit status. */
export function runJob(
  command: readonly string[],
  size: number,
  graceMs = GRACE_MS,
): Promise<number> {
  return new Job(size, graceMs).run(command);
}
