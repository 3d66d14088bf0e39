/** Calls of one kind that wait for the same thing. */
export interface Pending {
  /** Such as `put`, `receive` or `connect`. `message` is one that has come, and has not been received. */
  readonly operation: string;
  /** The peer's name, id and address, as errors give them. Absent where there is no one peer. */
  readonly peer?: string;
  /** Of messages and receives, where there is one. */
  readonly tag?: number;
  /** How many there are. */
  readonly count: number;
  /** Their bytes together, where that is known. */
  readonly byteLength: number;
  /** In words. */
  readonly waitsFor: string;
}

/** Rows beyond these leave their tag out, so that a tag for each call does not make a row for each. */
const MAX_TAGGED_ROWS = 32;

/** Gathers calls into rows. */
export class PendingList {
  private readonly rows = new Map<string, Pending>();

  constructor(private readonly peer?: () => string) {}

  add(operation: string, waitsFor: string, count = 1, byteLength = 0, tag?: number): void {
    if (count === 0) return;
    const key = `${operation} ${tag} ${waitsFor}`;
    const row = this.rows.get(key);
    if (row !== undefined) {
      this.rows.set(key, {
        ...row,
        count: row.count + count,
        byteLength: row.byteLength + byteLength,
      });
    } else if (tag !== undefined && this.rows.size >= MAX_TAGGED_ROWS) {
      this.add(operation, waitsFor, count, byteLength);
    } else {
      const about = { ...(this.peer && { peer: this.peer() }), ...(tag !== undefined && { tag }) };
      this.rows.set(key, { operation, ...about, count, byteLength, waitsFor });
    }
  }

  get all(): Pending[] {
    return [...this.rows.values()];
  }
}

export function describePending({
  operation,
  peer,
  tag,
  count,
  byteLength,
  waitsFor,
}: Pending): string {
  const details = [
    tag === undefined ? '' : `tag ${tag}`,
    byteLength > 0 ? `${byteLength} bytes` : '',
  ].filter(Boolean);
  const what = `${count} ${operation}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
  return `${what}, waiting for ${waitsFor}.${peer === undefined ? '' : ` The peer is ${peer}.`}`;
}
