import { type ChildProcess, spawn } from 'node:child_process';
import { ignore } from '@hawser/core';

/** The reaper's program. Its input ends when the launcher does, however that happens. */
function reap(): void {
  const groups = new Set<number>();
  let rest = '';
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'])
    process.on(signal, () => undefined);
  process.stdin.setEncoding('latin1').on('data', (text: string) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop()!;
    for (const pid of lines.map(Number)) {
      if (pid > 0) groups.add(pid);
      else groups.delete(-pid);
    }
  });
  process.stdin.on('close', () => {
    for (const pid of groups) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // The group is empty.
      }
    }
  });
}

/** A process outside the launcher's group, which kills the PEs' groups if the launcher is killed. */
export class Reaper {
  private readonly child: ChildProcess;

  constructor() {
    this.child = spawn(process.execPath, ['-e', `(${reap.toString()})()`], {
      argv0: 'hawser-run-reaper',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { ...process.env, NODE_OPTIONS: '' },
    });
    // If it cannot start, then neither can the PEs, and their failure is reported.
    this.child.on('error', ignore).unref();
    this.child.stdin?.on('error', ignore);
  }

  watch(pid: number): void {
    this.child.stdin?.write(`${pid}\n`);
  }

  /** Call it when a PE has ended, since its process id may be reused. */
  forget(pid: number): void {
    this.child.stdin?.write(`${-pid}\n`);
  }

  dismiss(): void {
    this.child.kill('SIGKILL');
    this.child.stdin?.destroy();
  }
}
