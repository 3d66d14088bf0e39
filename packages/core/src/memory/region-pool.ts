import { outOfRange } from '../arguments.js';
import type { Cancellation } from '../progress/cancellation.js';
import { Queue } from '../progress/queue.js';
import { FreeRanges } from './free-ranges.js';
import { LocalRegion } from './local-region.js';
import { slotOn } from './slot-block.js';

const ALIGNMENT = 256;

export function aligned(byteLength: number): number {
  return Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
}

interface Request {
  readonly byteLength: number;
  readonly grant: (region: LocalRegion) => void;
}

/** Hands out parts of one region, in the order asked. `Pool` is its public face. */
export class RegionPool {
  private readonly unused: FreeRanges;
  private readonly waiting = new Queue<Request>();
  private usedBytes = 0;

  constructor(
    /** Its length is `byteLength`, aligned. */
    readonly whole: LocalRegion,
    readonly byteLength: number,
  ) {
    this.unused = new FreeRanges(whole.byteLength);
  }

  get available(): number {
    return this.whole.freed ? 0 : Math.max(0, this.byteLength - this.usedBytes);
  }

  acquire(byteLength: number, wait: Cancellation): LocalRegion | Promise<LocalRegion> {
    const { whole, waiting } = this;
    whole.checkLive();
    if (byteLength > this.byteLength) {
      const message = `${byteLength} bytes can never fit a pool of ${this.byteLength}.`;
      throw outOfRange(`${message} Ask for less, or make a larger pool.`);
    }
    const region = waiting.first === undefined ? this.take(byteLength) : undefined;
    if (region !== undefined) return region;
    whole.waits.add(wait);
    return new Promise<LocalRegion>((grant, reject) => {
      const seat = waiting.push({ byteLength, grant });
      wait.onCancel((error) => {
        waiting.remove(seat);
        reject(error);
        // Others may share its signal, and are about to give up too.
        queueMicrotask(() => this.serve());
      });
    }).finally(() => whole.waits.delete(wait));
  }

  private serve(): void {
    for (let next; !this.whole.freed && (next = this.waiting.first?.item);) {
      const region = this.take(next.byteLength);
      if (region === undefined) return;
      this.waiting.shift();
      next.grant(region);
    }
  }

  private take(byteLength: number): LocalRegion | undefined {
    const { whole, unused } = this;
    const length = aligned(byteLength);
    const start = unused.take(length);
    if (start === undefined) return undefined;
    this.usedBytes += length;
    const block = slotOn(whole.place, () => {
      this.usedBytes -= length;
      unused.give(start, length);
      this.serve();
    });
    return new LocalRegion(whole.roots, block, start, byteLength, whole.origin, whole);
  }
}
