import { writeSync } from 'node:fs';
import type { Launcher } from './launchers/launcher.js';

/** How long a launcher gets to see the first failure, before the failures that follow from it. */
const GRACE_MS = 1000;

function say(message: string): void {
  try {
    writeSync(2, `hawser: ${message}\n`);
  } catch {
    // Nobody is left to read it.
  }
}

/** Sees to it that a job never goes on without one of its PEs, whatever its launcher would do. */
export class Ending {
  private lost: { readonly reason: string; readonly at: number } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private armed = true;

  constructor(private readonly launcher: Launcher) {
    if (launcher.size > 1) process.on('exit', this.onExit);
    launcher.onLost = () => this.lose('its launcher is gone');
  }

  readonly onPeerLost = (rank: number, { message }: Error): void =>
    this.lose(`PE ${rank} is gone (${message})`);

  /** OpenSHMEM's global exit. */
  exit(status: number): never {
    this.disarm();
    const message = `PE ${this.launcher.rank} called exit(${status}).`;
    if (status !== 0 && this.launcher.size > 1) say(message);
    this.abort(status, message);
    process.exit(status);
  }

  disarm(): void {
    this.armed = false;
    clearTimeout(this.timer);
    process.off('exit', this.onExit);
  }

  private lose(reason: string): void {
    if (!this.armed || this.lost !== undefined) return;
    this.lost = { reason, at: performance.now() };
    this.timer = setTimeout(() => process.exit(1), GRACE_MS);
  }

  private readonly onExit = (code: number): void => {
    const { lost, launcher } = this;
    if (lost !== undefined) {
      const left = GRACE_MS - (performance.now() - lost.at);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, left));
    }
    const why = lost ? `because ${lost.reason}` : `with status ${code}, before finalize`;
    const message = `PE ${launcher.rank} ends ${why}.`;
    say(message);
    process.exitCode = code || 1;
    // Node has yet to print an uncaught error, and an abort could kill this process first.
    if (lost !== undefined) this.abort(code || 1, message);
  };

  private abort(status: number, message: string): void {
    try {
      this.launcher.abort(status, message);
    } catch {
      // The other PEs find out from their connections.
    }
  }
}
