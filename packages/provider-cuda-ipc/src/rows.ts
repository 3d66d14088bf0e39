import type { Plan } from '@hawser/core/provider';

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
    const { values, count: before } = this;
    let { count, bytes } = this;
    let { piece, byte } = cursor;
    while (count < maxRows && !cursor.done) {
      const plan = cursor.plans[cursor.plan]!;
      const { pieceBytes, targetPages, sourcePages } = plan;
      const to = cursor.targetOffset + plan.targetOffset;
      const from = cursor.sourceOffset + plan.sourceOffset;
      for (; count < maxRows && piece < plan.count; count++) {
        const size = Math.min(pieceBytes - byte, maxBytes);
        values[3 * count] = to + (targetPages ? targetPages[piece]! : piece) * pieceBytes + byte;
        values[3 * count + 1] =
          from + (sourcePages ? sourcePages[piece]! : piece) * pieceBytes + byte;
        values[3 * count + 2] = size;
        bytes += size;
        byte += size;
        if (byte < pieceBytes) continue;
        byte = 0;
        piece++;
      }
      if (piece < plan.count) break;
      piece = 0;
      cursor.plan++;
    }
    cursor.piece = piece;
    cursor.byte = byte;
    this.count = count;
    this.bytes = bytes;
    return count - before;
  }
}
