import { open, type Region } from 'hawser';
import { calls, type Tensor, tensor } from 'hawser/calls';
import type { ServingJob } from '../sides/job.js';
import { type Caller, CONNECTIONS, SOCKET, startWorker } from './caller.js';

interface Methods {
  sum(value: { x: Tensor }): { sum: number };
}

export async function connect(job: ServingJob): Promise<Caller> {
  const context = await open();
  await context.listen({ path: SOCKET });
  const worker = startWorker(job);
  const methods = calls<Methods>(await context.accept());
  const pool = context.pool((CONNECTIONS + 1) * (job.bytes + 256));
  const slot = await pool.acquire(job.bytes);
  const words = job.source === 'region' ? slot.view(Uint32Array) : new Uint32Array(job.bytes / 4);
  const send = async (source: Region | Uint32Array): Promise<number> =>
    (await methods.call('sum', { x: tensor(source, 'uint32', [job.bytes / 4]) })).sum;
  return {
    worker,
    words,
    call: () => send(job.source === 'region' ? slot : words),
    async forward(body) {
      await using region = await pool.acquire(job.bytes);
      await region.readFrom(body);
      return await send(region);
    },
  };
}
