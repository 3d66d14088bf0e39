import type { Plan } from '../provider/plan.js';
import { contiguous, planOf } from './plans.js';

/**
 * Collects pieces into plans. Those that are pages like the first take two indices and no object:
 * thousands of objects outlive the young generation, and then cost more than the copies do.
 */
export class PieceList {
  count = 0;
  private readonly targetOffset: number;
  private readonly sourceOffset: number;
  private readonly targetPages: number[] = [];
  private readonly sourcePages: number[] = [];
  private readonly others: Plan[] = [];

  constructor(
    to: number,
    from: number,
    private readonly pageBytes: number,
  ) {
    this.targetOffset = to % pageBytes;
    this.sourceOffset = from % pageBytes;
    this.add(to, from, pageBytes);
  }

  add(to: number, from: number, size: number): void {
    const target = (to - this.targetOffset) / size;
    const source = (from - this.sourceOffset) / size;
    this.count++;
    if (size === this.pageBytes && target >>> 0 === target && source >>> 0 === source) {
      this.targetPages.push(target >>> 0);
      this.sourcePages.push(source >>> 0);
    } else {
      this.others.push(contiguous(to, from, size));
    }
  }

  plans(): Plan[] {
    const { pageBytes, targetOffset, targetPages, sourceOffset, sourcePages, others } = this;
    const { length } = targetPages;
    if (length === 0) return others;
    const pages =
      length === 1
        ? contiguous(
            targetOffset + targetPages[0]! * pageBytes,
            sourceOffset + sourcePages[0]! * pageBytes,
            pageBytes,
          )
        : planOf(
            length,
            pageBytes,
            targetOffset,
            new Uint32Array(targetPages),
            sourceOffset,
            new Uint32Array(sourcePages),
          );
    return [pages, ...others];
  }
}
