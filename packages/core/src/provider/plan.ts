/**
 * A copy of `count` equal pieces. On each side, piece `i` starts at `offset + pages[i] * pieceBytes`,
 * or at `offset + i * pieceBytes` where there is no table. A contiguous copy is one piece.
 *
 * Offsets count from the start of an allocation. Core has checked the bounds, the plan is never
 * empty, and its tables do not change until the operation is over.
 */
export interface Plan {
  /** How many pieces there are. */
  readonly count: number;
  /** The size of each. */
  readonly pieceBytes: number;
  /** Where the target's pieces are counted from. */
  readonly targetOffset: number;
  /** The target's table, if its pieces are scattered. */
  readonly targetPages: Uint32Array | undefined;
  /** Where the source's pieces are counted from. */
  readonly sourceOffset: number;
  /** The source's table, if its pieces are scattered. */
  readonly sourcePages: Uint32Array | undefined;
}

/**
 * The answer to an operation: it is over, it is pending until the promise settles, or there is no
 * room for it now. After `'later'` core tries again when a pending operation settles, or on
 * `PeerLink.resume`. A promise settles, even with an error, only when no memory is still in use.
 */
export type Outcome = 'done' | Promise<void> | 'later';
