import { type ChildProcess, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { python } from '../python/worker.js';
import type { ServingJob } from '../sides/job.js';

/** How many requests the gateway has at once. */
export const CONNECTIONS = 4;
export const SOCKET = resolve('worker.sock');

/** One library's way to a Python worker, whose answer is the sum of every so many words. */
export interface Caller {
  readonly worker: ChildProcess;
  /** What `call` sends. */
  readonly words: Uint32Array;
  call(): Promise<number>;
  /** Sends a request's body, as it comes. */
  forward(body: Readable): Promise<number>;
}

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** It ends when this process does, and takes this process with it. */
export function startWorker({ through, stride }: ServingJob): ChildProcess {
  const args = [pathOf('../../src/serving/worker.py'), through, SOCKET, String(stride)];
  const env = { ...process.env, PYTHONPATH: pathOf('../../../python/src') };
  const worker = spawn(python, args, { env, stdio: ['pipe', 'inherit', 'inherit'] });
  return worker.on('exit', () => process.exit(1));
}

/** A peer at its best: a body is copied once, into a buffer whose pages are there already. */
export function callerOf(
  job: ServingJob,
  send: (bytes: Buffer) => Promise<number>,
): Omit<Caller, 'worker'> {
  const own = Buffer.allocUnsafeSlow(job.bytes);
  const spares: Buffer[] = [];
  return {
    words: new Uint32Array(own.buffer),
    call: () => send(own),
    async forward(body) {
      const bytes = spares.pop() ?? Buffer.allocUnsafeSlow(job.bytes);
      let filled = 0;
      body.on('data', (chunk: Buffer) => (filled += chunk.copy(bytes, filled)));
      await new Promise((ended) => body.on('end', ended));
      return send(bytes).finally(() => spares.push(bytes));
    },
  };
}
