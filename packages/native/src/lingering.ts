// Freed memory lingers until the views of it are garbage-collected. V8 knows nothing of those pages,
// so this file gives it a reason to collect: by their size, and by a timer if the process goes idle.
import { createRequire } from 'node:module';
import { clearTimeout, setTimeout } from 'node:timers';
import type * as v8 from 'node:v8';
import { addBallast } from './ballast.js';

/** A small mapping counts as this much, since a process can have only about 65,000 mappings. */
const LEAST_COST = 64 << 10;
/** V8 starts a collection when external memory has grown by 64 MiB. */
const STARTS_COLLECTION = 65 << 20;
const LEAST_QUIET_MS = 500;
/** A collection costs more in a larger heap, so a larger heap is asked for one less often. */
const QUIET_MS_PER_HEAP_MIB = 20;
const LONGEST_WAIT_MS = 2 ** 30;

let count = 0;
let timer: NodeJS.Timeout | undefined;
/** The timer is at its first wait, which starts again whenever more memory lingers. */
let firstWait = false;

function quietMs(): number {
  const { getHeapStatistics } = createRequire(import.meta.url)('node:v8') as typeof v8;
  const heapMib = getHeapStatistics().used_heap_size / 2 ** 20;
  return Math.max(LEAST_QUIET_MS, QUIET_MS_PER_HEAP_MIB * heapMib);
}

/** The wait doubles each time, because a program may keep an empty view for ever. */
function collectAfter(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    firstWait = false;
    addBallast(STARTS_COLLECTION);
    addBallast(-STARTS_COLLECTION);
    collectAfter(Math.min(2 * ms, LONGEST_WAIT_MS));
  }, ms).unref();
}

/** Says that this much memory waits for a collection. Call the result once it has been given back. */
export function countLingering(byteLength: number): () => void {
  const cost = Math.max(byteLength, LEAST_COST);
  count++;
  addBallast(cost);
  if (firstWait) timer!.refresh();
  else collectAfter(quietMs());
  firstWait = true;
  return () => {
    addBallast(-cost);
    if (--count > 0) return;
    clearTimeout(timer);
    firstWait = false;
  };
}
