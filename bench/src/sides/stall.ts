import { setTimeout } from 'node:timers/promises';
import { randomize, whole } from './contents.js';
import type { StallJob } from './job.js';
import type { Sender } from './sender.js';
import { watchLoop } from './timing.js';

/** Memory may go back to the kernel some time after `free` has resolved. */
const AFTERMATH_MS = 500;

async function longestDuring(sender: Sender, work: () => Promise<void>): Promise<number> {
  await sender.ask('startWatch');
  const endWatch = watchLoop();
  await work();
  return Math.max(endWatch(), await sender.ask('endWatch'));
}

/** The longest stall in either process, from allocation to free. Only the check goes unwatched. */
export async function longestStall(sender: Sender, job: StallJob): Promise<number> {
  const extent = whole(job.bytes);
  const source = sender.source(job.source, job.bytes);
  await randomize(source, extent);
  const putting = await longestDuring(sender, async () => {
    await (await sender.target(job.bytes)).put(source);
    await sender.peer.flush();
  });
  await sender.verify(source, extent);
  const freeing = await longestDuring(sender, async () => {
    await sender.ask('free');
    if (!(source instanceof Uint8Array)) await source.free();
    await setTimeout(AFTERMATH_MS);
  });
  return Math.max(putting, freeing);
}
