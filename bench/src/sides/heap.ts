import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { whole } from './contents.js';
import type { HeapJob } from './job.js';
import type { Sender } from './sender.js';

const WARM_UP_RUNS = 20;
const WARM_UP_COUNT = 100_000;
const COUNT = 4_000_000;
const RUNS = 3;

/** The heap's growth, and whatever the collector took away meanwhile. */
export function bytesAllocatedBy(work: () => void): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}

/** Promises are dropped, since an `await` allocates on the caller's account. */
export async function heapBytesEach(sender: Sender, { operation }: HeapJob): Promise<number> {
  const remote = await sender.target(8);
  // Zeros would warm the compiler up for other values than those that are measured.
  const data = randomBytes(8);
  const repeat = (count: number): void => {
    if (operation === 'put') for (let i = 0; i < count; i++) void remote.put(data);
    else for (let i = 0; i < count; i++) void remote.get(data);
  };
  for (let run = 0; run < WARM_UP_RUNS; run++) {
    repeat(WARM_UP_COUNT);
    await setImmediate();
  }
  const fresh = randomBytes(8);
  if (operation === 'put') data.set(fresh);
  else await remote.put(fresh);
  await sender.peer.flush();

  // Recompiling allocates in one run, and an operation that allocates does so in every run.
  const runs = Array.from({ length: RUNS }, () => bytesAllocatedBy(() => repeat(COUNT)));
  const bytes = Math.min(...runs);
  await sender.peer.flush();
  await sender.verify(data, whole(8));
  // Reading the heap's size allocates too, but far less than a hundredth of a byte for each.
  return Math.round((100 * bytes) / COUNT) / 100;
}
