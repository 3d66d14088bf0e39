import { writeSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { messageOf } from '@hawser/core';
import type { Launcher } from './launchers/launcher.js';
import { abortBeforeHandshake } from './launchers/pmi.js';
import { pause } from './limits.js';

/**
 * A PE that loses another waits this long to exit, so that the launcher reports the first failure.
 */
const GRACE_MS = 1000;
/**
 * How long to wait before an abort, at which a launcher drops output that it has not yet forwarded.
 */
const OUTPUT_MS = 200;

function say(message: string): void {
  try {
    writeSync(2, `hawser: ${message}\n`);
  } catch {
    // Standard error is closed.
  }
}

/**
 * An `init` that failed before it reached the launcher may be tried again. This aborts the job if
 * the process exits instead. Gives the function that cancels that.
 */
export function endJobAtExit(error: unknown, env: NodeJS.ProcessEnv): () => void {
  const abort = abortBeforeHandshake(env);
  const onExit = (code: number): void => {
    say(`PE ${env.PMI_RANK ?? ''} ends because init failed: ${messageOf(error)}`);
    process.exitCode = code || 1;
    try {
      abort!(code || 1);
    } catch {
      // There is no launcher to tell.
    }
  };
  if (abort !== undefined) process.on('exit', onExit);
  return () => process.off('exit', onExit);
}

/**
 * Ends the whole job when one of its PEs fails, even under a launcher that would let the rest run.
 */
export class Ending {
  private lost: { readonly reason: string; readonly at: number } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private armed = true;
  private said: string | undefined;

  constructor(private readonly launcher: Launcher) {
    if (launcher.size > 1) process.on('exit', this.onExit);
    launcher.onLost = (reason) => this.lose(reason);
    launcher.onAbort = (status, message) => {
      if (!this.armed) return;
      this.disarm();
      if (status !== 0) say(`PE ${launcher.rank} ends with the job: ${message}`);
      process.exit(status);
    };
  }

  readonly onPeerLost = (rank: number, { message }: Error): void =>
    this.lose(`PE ${rank} is gone (${message})`);

  /** Ends the job for a fault that this PE has found, even if the program catches the error. */
  readonly fail = (reason: string): void => {
    if (!this.armed || this.lost !== undefined) return;
    // Print now, since the launcher may kill this process when another one exits.
    say((this.said = `PE ${this.launcher.rank} ends because ${reason.replace(/\.$/, '')}.`));
    this.lose(reason);
  };

  /** OpenSHMEM's global exit. */
  exit(status: number): never {
    this.disarm();
    const message = `PE ${this.launcher.rank} called exit(${status}).`;
    if (status !== 0 && this.launcher.size > 1) {
      say(message);
      pause(OUTPUT_MS);
    }
    this.abort(status, message);
    process.exit(status);
  }

  disarm(): void {
    this.armed = false;
    clearTimeout(this.timer);
    process.off('exit', this.onExit);
  }

  lose(reason: string): void {
    if (!this.armed || this.lost !== undefined) return;
    this.lost = { reason, at: performance.now() };
    this.timer = setTimeout(() => process.exit(1), GRACE_MS);
  }

  private readonly onExit = (code: number): void => {
    const { lost, launcher } = this;
    if (lost !== undefined) pause(GRACE_MS - (performance.now() - lost.at));
    const why = lost ? `because ${lost.reason}` : `with status ${code}, before finalize`;
    const message = this.said ?? `PE ${launcher.rank} ends ${why}.`;
    if (this.said === undefined) say(message);
    process.exitCode = code || 1;
    // Node has yet to print an uncaught error, and an abort could kill this process first.
    if (lost === undefined) return;
    if (this.said === undefined) pause(OUTPUT_MS);
    this.abort(code || 1, message);
  };

  private abort(status: number, message: string): void {
    try {
      this.launcher.abort(status, message);
    } catch {
      // The other PEs will see their connections close.
    }
  }
}
