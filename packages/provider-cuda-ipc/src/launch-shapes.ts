// How the copy kernel's work is spread over blocks and threads.

/** Longer pieces are cut, so that one of them cannot keep a launch waiting on a single block. */
export const MAX_PIECE_BYTES = 256 << 10;
/** A lone piece up to this gets a single block. */
export const MAX_SHORT_BYTES = 32 << 10;

/** Enough blocks to fill a GPU. More would only read the table across the bus more often. */
const BLOCKS = 2048;
const WARP = 32;

/**
 * The bus has a long latency, so it takes a thread for each word to keep enough reads in flight.
 */
const threadsOnBus = (bytes: number): number =>
  Math.min(256, WARP * Math.ceil(bytes / (WARP * 16)));

export function piecesShape(
  pieces: number,
  bytes: number,
  withHost: boolean,
): { tiles: number; threads: number } {
  const each = bytes / pieces;
  const threads = withHost
    ? threadsOnBus(each)
    : Math.min(256, WARP * Math.ceil(each / (WARP * 64)));
  const tiles = Math.ceil(Math.min(BLOCKS / pieces, each / (threads * 128)));
  return { tiles, threads };
}

export interface PagesShape {
  readonly tileBytes: number;
  /** For each tile. */
  readonly threads: number;
  /** How many pages share a block, and so one read of the table. */
  readonly group: number;
}

/** Within a few percent of the best of a sweep on an H100, for pages of 4 to 256 KiB. */
export function pagesShape(pageBytes: number, withHost: boolean): PagesShape {
  if (withHost) {
    const threads = threadsOnBus(pageBytes);
    return { tileBytes: 16 << 10, threads, group: Math.floor(1024 / threads) };
  }
  const threads = WARP * Math.min(4, Math.ceil(pageBytes / 4096));
  return { tileBytes: 16 << 10, threads, group: Math.floor(512 / threads) };
}
