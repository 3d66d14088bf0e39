import { type ChildProcess, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Launch } from './subject.js';
import type { Order, Report } from './wire.js';

const PROGRAM = fileURLToPath(new URL('child.js', import.meta.url));
const KEPT_OUTPUT = 4000;

/** One of the two processes, as the suite sees it. */
export class Player {
  /** Says how it ended. */
  readonly ended: Promise<string>;
  onReport: ((report: Report) => void) | undefined;
  /** A failure that came while no rule was running. */
  stray: string | undefined;
  output = '';
  private readonly child: ChildProcess;

  constructor({ prefix = [], env }: Launch = {}) {
    const [command, ...rest] = [...prefix, process.execPath, PROGRAM];
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HAWSER_'));
    const child = (this.child = spawn(command, rest, {
      env: { ...Object.fromEntries(inherited), ...env },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
    }));
    child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.output = (this.output + text).slice(-KEPT_OUTPUT);
    });
    child.on('message', (report: Report) => {
      if (this.onReport !== undefined) this.onReport(report);
      else if (report.type === 'failed') this.stray ??= report.text;
    });
    this.ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('exit', (status, signal) => resolve(signal ?? `status ${String(status)}`));
    });
  }

  tell(order: Order): void {
    // A process that cannot be told has ended, and `ended` reports that.
    this.child.send(order, () => undefined);
  }

  async stop(): Promise<void> {
    // Behind a prefix that forks, the signal misses Node, which exits when its channel closes.
    if (this.child.connected) this.child.disconnect();
    this.child.kill('SIGKILL');
    await this.ended;
    this.child.stderr!.destroy();
  }
}
