import { availableParallelism } from 'node:os';
import type { Guard } from '../progress/cancellation.js';
import type { Plan } from '../provider/plan.js';
import type { Platform } from '../provider/platform.js';
import { inSlices, pipeline, Pool } from './pipeline.js';
import type { HostPlace } from './places.js';
import { chunks, contiguous, pieces, sizeOf, sourceStart, targetStart } from './plans.js';

/** From here on a copy would only flush the caches, so it goes around them, on threads if it may. */
const LARGE_BYTES = 8 << 20;
const JOB_BYTES = 32 << 20;
const JOB_PIECES = 1 << 16;
/** One core cannot fill the memory bus. Three leave a thread of libuv's four for everything else. */
const THREADS = Math.min(3, availableParallelism());

const threads = new Pool(THREADS, () => true);

/** Copies between places in host memory. */
export class Copier {
  constructor(private readonly platform: Platform | undefined) {}

  async copy(target: HostPlace, source: HostPlace, plan: Plan, guard: Guard): Promise<void> {
    const large = sizeOf(plan) >= LARGE_BYTES;
    const { platform } = this;
    const pinned = (place: HostPlace): boolean =>
      (plan.count === 1 || place.whole() !== undefined) &&
      platform?.isPinned(place.part(0, 1)) === true;
    if (large && platform !== undefined && pinned(target) && pinned(source)) {
      await inBackground(platform, target, source, plan, guard);
    } else {
      await inSlices(plan, guard, (slice) => this.copyNow(target, source, slice, large));
    }
  }

  copyNow(target: HostPlace, source: HostPlace, plan: Plan, streaming = false): void {
    const to = target.whole();
    const from = source.whole();
    if (to !== undefined && from !== undefined) {
      this.copyViews(to, from, plan, streaming);
      return;
    }
    for (const piece of pieces(plan)) this.copyViews(...onViews(target, source, piece), streaming);
  }

  private copyViews(target: Uint8Array, source: Uint8Array, plan: Plan, streaming: boolean): void {
    if (this.platform !== undefined) {
      this.platform.copy(target, source, plan, streaming);
      return;
    }
    for (let piece = 0; piece < plan.count; piece++) {
      const start = sourceStart(plan, piece);
      target.set(source.subarray(start, start + plan.pieceBytes), targetStart(plan, piece));
    }
  }
}

/** A plan of several pieces needs both places whole. */
function onViews(target: HostPlace, source: HostPlace, plan: Plan): [Uint8Array, Uint8Array, Plan] {
  if (plan.count > 1) return [target.whole()!, source.whole()!, plan];
  const { pieceBytes } = plan;
  return [
    target.part(targetStart(plan, 0), pieceBytes),
    source.part(sourceStart(plan, 0), pieceBytes),
    contiguous(0, 0, pieceBytes),
  ];
}

function inBackground(
  platform: Platform,
  target: HostPlace,
  source: HostPlace,
  plan: Plan,
  guard: Guard,
): Promise<void> {
  const share = Math.ceil(sizeOf(plan) / THREADS / 4096) * 4096;
  return pipeline(chunks(plan, Math.min(share, JOB_BYTES), JOB_PIECES), THREADS, (job) =>
    threads.use(async () => {
      guard.check();
      await platform.copyInBackground(...onViews(target, source, job));
      // A view that was freed meanwhile did not get these bytes, or give them.
      target.whole();
      source.whole();
    }),
  );
}
