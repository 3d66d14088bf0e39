import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Launch } from './subject.js';
import type { Order, Report } from './wire.js';

const PROGRAM = fileURLToPath(new URL('child.js', import.meta.url));

export interface Observer {
  onReport(report: Report): void;
  /** What it writes to standard error. */
  onOutput(text: string): void;
}

/** One of the two processes, on any host. */
export interface Process {
  /** Resolves with a description of how the process ended. */
  readonly ended: Promise<string>;
  tell(order: Order): void;
  stop(): Promise<void>;
}

export type Starter = (observer: Observer) => Process;

export function startHere({ prefix = [], env }: Launch, observer: Observer): Process {
  const [command, ...rest] = [...prefix, process.execPath, '--expose-gc', PROGRAM];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HAWSER_'));
  const child = spawn(command, rest, {
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  child.stderr!.setEncoding('utf8').on('data', (text: string) => observer.onOutput(text));
  child.on('message', (report: Report) => observer.onReport(report));
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('exit', (status, signal) => resolve(signal ?? `status ${String(status)}`));
  });
  return {
    ended,
    // Sending fails only if the process has ended, and `ended` reports that.
    tell: (order) => child.send(order, () => undefined),
    async stop() {
      // If the prefix forks, the signal does not reach Node. Node also exits when its channel
      // closes.
      if (child.connected) child.disconnect();
      child.kill('SIGKILL');
      await ended;
      child.stderr!.destroy();
    },
  };
}
