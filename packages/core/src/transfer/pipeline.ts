import { performance } from 'node:perf_hooks';
import type { Guard } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import { Signal } from '../progress/waiting.js';
import type { Plan } from '../provider/plan.js';
import { chunks, sizeOf } from './plans.js';

export const SLICE_BYTES = 512 << 10;
const SLICE_PIECES = 256;
// On memory that has never been touched, each 4 KiB costs a page fault: a few microseconds, or over
// 50 in a virtual machine whose host faults too. After a slice this slow, the next is cut into
// parts.
const SLOW_SLICE_MS = 0.25;
const PARTS_WHEN_SLOW = 4;

/** Runs a synchronous copy in slices, and lets the event loop turn between them. */
export async function inSlices(
  plan: Plan,
  guard: Guard,
  copy: (slice: Plan) => void,
): Promise<void> {
  let slow = false;
  for (const slice of chunks(plan, SLICE_BYTES, SLICE_PIECES)) {
    const start = performance.now();
    const parts = slow
      ? chunks(slice, SLICE_BYTES / PARTS_WHEN_SLOW, SLICE_PIECES / PARTS_WHEN_SLOW)
      : [slice];
    for (const part of parts) {
      while (pacer.overdue) await pacer.result;
      guard.check();
      copy(part);
      pacer.charge(sizeOf(part) + part.count * 4096);
    }
    slow = performance.now() - start > SLOW_SLICE_MS;
  }
}

/** Runs up to `depth` steps at once. After a failure it starts no more, and drains before throwing. */
export async function pipeline<T>(
  items: Iterable<T>,
  depth: number,
  step: (item: T) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const vacancy = new Signal();
  let running = 0;
  const leave = (): void => {
    running--;
    vacancy.raise();
  };
  const fail = (error: unknown): void => {
    failures.push(error);
    leave();
  };
  for (const item of items) {
    while (running >= depth) await vacancy.next();
    while (pacer.overdue) await pacer.result;
    if (failures.length > 0) break;
    running++;
    step(item).then(leave, fail);
    pacer.charge(2048);
  }
  while (running > 0) await vacancy.next();
  if (failures.length > 0) throw failures[0];
}
