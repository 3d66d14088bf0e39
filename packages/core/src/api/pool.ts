import { checkSize } from '../arguments.js';
import type { RegionPool } from '../memory/region-pool.js';
import { showOnly } from '../observe/appearance.js';
import { cancellable, outlast, type WaitOptions } from '../progress/cancellation.js';
import { Region, type RegionContext } from './region.js';

/** One allocation that is handed out in parts, with no system call for each. */
export class Pool implements AsyncDisposable {
  /** Its size. */
  readonly byteLength: number;
  readonly #context: RegionContext;
  readonly #parts: RegionPool;

  /** @internal */
  constructor(context: RegionContext, parts: RegionPool) {
    this.#context = context;
    this.#parts = parts;
    this.byteLength = parts.byteLength;
  }

  /** How many bytes are not in use. They need not lie together. */
  get available(): number {
    return this.#parts.available;
  }

  /**
   * Gives a region, aligned to 256 bytes, with undefined contents. It waits for room, in the order of
   * asking. The region's `free` gives it back, and it is reused once no peer, transfer or call uses it.
   */
  acquire(byteLength: number, options?: WaitOptions): Promise<Region> {
    return cancellable('acquire', options, async (wait) => {
      const local = await this.#parts.acquire(checkSize(byteLength, 'byteLength'), wait);
      return new Region(this.#context, local);
    });
  }

  /** Frees every region that came from it, and fails those who wait. */
  async free(options?: WaitOptions): Promise<void> {
    await outlast('free', options, () => this.#parts.whole.free());
  }

  /** Frees it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.free();
  }
}

showOnly(Pool.prototype, 'Pool', ['byteLength', 'available']);
