import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';

export interface ChildOptions extends Pick<SpawnOptions, 'cwd' | 'env'> {
  readonly cpus: string | undefined;
  readonly timeoutMs: number;
  readonly ipc?: boolean;
}

const SHOWN_CHARACTERS = 4000;
const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A pinned process with a deadline, whose failure carries what it printed. */
export class Child {
  readonly process: ChildProcess;
  /** Standard output and standard error together. */
  output = '';
  /** Resolves once it is gone: with what went wrong, if anything did. */
  readonly ended: Promise<string | undefined>;

  constructor(
    private readonly name: string,
    command: readonly string[],
    { cpus, timeoutMs, ipc, ...options }: ChildOptions,
  ) {
    const [program = '', ...args] = cpus ? ['taskset', '-c', cpus, ...command] : command;
    const child = (this.process = spawn(program, args, {
      ...options,
      stdio: ['ignore', 'pipe', 'pipe', ipc ? 'ipc' : 'ignore'],
    }));
    running.add(child);
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    }
    this.ended = new Promise((resolve) => {
      let fault: string | undefined;
      const timer = setTimeout(() => {
        fault = `did not finish in ${timeoutMs / 1000} s`;
        child.kill('SIGKILL');
      }, timeoutMs);
      child.on('error', ({ message }) => (fault ??= `failed: ${message}`));
      child.on('close', (status, signal) => {
        clearTimeout(timer);
        running.delete(child);
        if (status !== 0) fault ??= `ended with ${signal ?? `status ${String(status)}`}`;
        resolve(fault && `${name} ${fault}`);
      });
    });
  }

  /** Rejects when it ends, for a race against something that it should do first. */
  async death(): Promise<never> {
    throw new Error((await this.ended) ?? `${this.name} ended early`);
  }

  async stop(): Promise<void> {
    this.process.kill('SIGKILL');
    await this.ended;
  }

  get transcript(): string {
    const output = this.output.trim().slice(-SHOWN_CHARACTERS);
    return output && `\n--- ${this.name} printed:\n${output}`;
  }
}

/** Runs `work`, then stops the children that it has added. An error gains what they printed. */
export async function withChildren<T>(work: (children: Child[]) => Promise<T>): Promise<T> {
  const children: Child[] = [];
  const [outcome] = await Promise.allSettled([work(children)]);
  await Promise.all(children.map((child) => child.stop()));
  if (outcome.status === 'fulfilled') return outcome.value;
  const transcripts = children.map(({ transcript }) => transcript).join('');
  throw new Error((outcome.reason as Error).message + transcripts);
}
