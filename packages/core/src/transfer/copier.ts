import { availableParallelism } from 'node:os';
import type { Guard } from '../progress/cancellation.js';
import type { Plan } from '../provider/plan.js';
import type { CopySide, Platform } from '../provider/platform.js';
import { Pool } from '../memory/pool.js';
import { inSlices, pipeline } from './pipeline.js';
import type { HostPlace } from '../memory/places.js';
import { chunks, contiguous, pieces, sizeOf, sourceStart, targetStart } from './plans.js';

/**
 * From this size on, a copy would only flush the caches. It bypasses them, and uses threads if it
 * can.
 */
const LARGE_BYTES = 8 << 20;
const JOB_BYTES = 32 << 20;
const JOB_PIECES = 1 << 16;
/** One core cannot fill the memory bus. Three leave a thread of libuv's four for everything else. */
const THREADS = Math.min(3, availableParallelism());

const threads = new Pool(THREADS, () => true);

/** Copies between places in host memory. */
export class Copier {
  constructor(private readonly platform: Platform | undefined) {}

  /** `streaming` says that it is part of a large transfer. */
  async copy(
    target: HostPlace,
    source: HostPlace,
    plan: Plan,
    guard: Guard,
    streaming = false,
  ): Promise<void> {
    const large = sizeOf(plan) >= LARGE_BYTES;
    if (!large || !this.isPinned(target) || !this.isPinned(source)) {
      await inSlices(plan, guard, (slice) =>
        this.copyNow(target, source, slice, large || streaming),
      );
      return;
    }
    const share = Math.ceil(sizeOf(plan) / THREADS / 4096) * 4096;
    await pipeline(chunks(plan, Math.min(share, JOB_BYTES), JOB_PIECES), THREADS, (job) =>
      threads.use(async () => {
        guard.check();
        await guard.borrow(
          this.platform!.copyInBackground(this.whole(target)!, this.whole(source)!, job),
        );
        // These throw if a view was freed during the copy, which then did not move the caller's
        // bytes.
        this.whole(target);
        this.whole(source);
      }),
    );
  }

  copyNow(target: HostPlace, source: HostPlace, plan: Plan, streaming = false): void {
    const to = this.whole(target);
    const from = this.whole(source);
    if (to !== undefined && from !== undefined) {
      this.copySides(to, from, plan, streaming);
      return;
    }
    for (const piece of pieces(plan)) {
      const { pieceBytes } = piece;
      this.copySides(
        target.part(targetStart(piece, 0), pieceBytes),
        source.part(sourceStart(piece, 0), pieceBytes),
        contiguous(0, 0, pieceBytes),
        streaming,
      );
    }
  }

  /** V8 counts a view's bytes as its own, and answers one of 1 GiB with a full collection. */
  private whole(place: HostPlace): CopySide | undefined {
    const owned = place.sort === 'host' && this.platform?.owns(place.allocation) === true;
    return owned ? place.allocation : place.whole();
  }

  /** Whether another thread may touch all of it. */
  private isPinned(place: HostPlace): boolean {
    const side = this.whole(place);
    return ArrayBuffer.isView(side) ? this.platform?.isPinned(side) === true : side !== undefined;
  }

  private copySides(target: CopySide, source: CopySide, plan: Plan, streaming: boolean): void {
    if (this.platform !== undefined) {
      this.platform.copy(target, source, plan, streaming);
      return;
    }
    // With no platform, both are views.
    const [to, from] = [target as Uint8Array, source as Uint8Array];
    for (let piece = 0; piece < plan.count; piece++) {
      const start = sourceStart(plan, piece);
      to.set(from.subarray(start, start + plan.pieceBytes), targetStart(plan, piece));
    }
  }
}
