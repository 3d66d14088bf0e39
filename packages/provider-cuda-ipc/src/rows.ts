import type { Plan } from '@hawser/core/provider';

export function bytesOf(plans: readonly Plan[]): number {
  let bytes = 0;
  for (const { count, pieceBytes } of plans) bytes += count * pieceBytes;
  return bytes;
}

function slice(plan: Plan, first: number, end: number): Plan {
  const { pieceBytes, targetPages, sourcePages } = plan;
  return {
    count: end - first,
    pieceBytes,
    targetOffset: plan.targetOffset + (targetPages ? 0 : first * pieceBytes),
    targetPages: targetPages?.subarray(first, end),
    sourceOffset: plan.sourceOffset + (sourcePages ? 0 : first * pieceBytes),
    sourcePages: sourcePages?.subarray(first, end),
  };
}

/** Divides two or more pieces into two halves. */
export function halves(plans: readonly Plan[]): [Plan[], Plan[]] {
  if (plans.length > 1) return [plans.slice(0, plans.length >> 1), plans.slice(plans.length >> 1)];
  const plan = plans[0]!;
  return [[slice(plan, 0, plan.count >> 1)], [slice(plan, plan.count >> 1, plan.count)]];
}

/** How far a list of plans has been turned into rows. */
export class Cursor {
  plan = 0;
  piece = 0;
  byte = 0;

  constructor(
    readonly plans: readonly Plan[],
    readonly targetOffset: number,
    readonly sourceOffset: number,
  ) {}

  get done(): boolean {
    return this.plan === this.plans.length;
  }

  /**
   * Consumes the whole cursor, if it is one plan of several pieces, not yet begun, and within these
   * limits.
   */
  takeWhole(maxPieces: number, maxBytes: number): Plan | undefined {
    const plan = this.plans[0]!;
    const untouched = this.plans.length === 1 && this.piece === 0 && this.byte === 0;
    if (!untouched || plan.count === 1 || plan.count > maxPieces || plan.pieceBytes > maxBytes)
      return undefined;
    this.plan++;
    return plan;
  }
}

/** The table of one submission: (to, from, size) for each piece. */
export class Rows {
  readonly values: Float64Array;
  count = 0;
  bytes = 0;

  constructor(readonly capacity: number) {
    this.values = new Float64Array(3 * capacity);
  }

  clear(): void {
    this.count = this.bytes = 0;
  }

  /** Adds rows until there are `maxRows` or the cursor is done, and says how many that was. */
  take(cursor: Cursor, maxRows: number, maxBytes: number): number {
    const before = this.count;
    while (this.count < maxRows && !cursor.done) {
      const plan = cursor.plans[cursor.plan]!;
      const size = Math.min(plan.pieceBytes - cursor.byte, maxBytes);
      const whole = size === plan.pieceBytes;
      const count = whole ? Math.min(plan.count - cursor.piece, maxRows - this.count) : 1;
      this.write(cursor, plan, count, size);
      cursor.byte = (cursor.byte + size) % plan.pieceBytes;
      if (cursor.byte === 0) cursor.piece += count;
      if (cursor.piece < plan.count) continue;
      cursor.piece = 0;
      cursor.plan++;
    }
    return this.count - before;
  }

  private write(cursor: Cursor, plan: Plan, count: number, size: number): void {
    const { values } = this;
    const { pieceBytes, targetPages, sourcePages } = plan;
    const to = cursor.targetOffset + plan.targetOffset + cursor.byte;
    const from = cursor.sourceOffset + plan.sourceOffset + cursor.byte;
    const end = cursor.piece + count;
    for (let piece = cursor.piece, at = 3 * this.count; piece < end; piece++, at += 3) {
      values[at] = to + (targetPages === undefined ? piece : targetPages[piece]!) * pieceBytes;
      values[at + 1] =
        from + (sourcePages === undefined ? piece : sourcePages[piece]!) * pieceBytes;
      values[at + 2] = size;
    }
    this.count += count;
    this.bytes += count * size;
  }
}
