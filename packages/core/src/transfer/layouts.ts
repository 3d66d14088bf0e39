import { types } from 'node:util';
import { invalid } from '../errors.js';
import type { Plan } from '../provider/plan.js';
import type { Platform } from '../provider/platform.js';
import { checkRange, checkSize, outOfRange, show } from '../arguments.js';
import { copyIndices } from './index-copies.js';
import { contiguous } from './plans.js';

/** Page `from[i]` of the source goes to page `to[i]` of the destination. */
export interface Pages {
  /** The size of a page, on both sides. */
  readonly pageBytes: number;
  /** Indices of the source's pages. */
  readonly from: Uint32Array;
  /** Indices of the destination's pages, as many as `from` has. */
  readonly to: Uint32Array;
}

/** `lengths[i]` bytes go from offset `from[i]` of the source to offset `to[i]` of the destination. */
export interface Ranges {
  /** Offsets in the source. */
  readonly from: ArrayLike<number>;
  /** Offsets in the destination. */
  readonly to: ArrayLike<number>;
  /** The size of each piece. */
  readonly lengths: ArrayLike<number>;
}

/** A checked description of which bytes move. Later changes to the caller's arrays do not reach it. */
export interface Layout {
  readonly byteLength: number;
  readonly plans: readonly Plan[];
}

const MIN_NATIVE_CHECK = 64;
const SOURCE = 'the source';
const DESTINATION = 'the destination';

export function wholeLayout(
  targetOffset: number,
  sourceOffset: number,
  byteLength: number,
): Layout {
  const plans = byteLength === 0 ? [] : [contiguous(targetOffset, sourceOffset, byteLength)];
  return { byteLength, plans };
}

function fieldsOf(layout: unknown, shape: string): Record<string, unknown> {
  if (typeof layout === 'object' && layout !== null) return layout as Record<string, unknown>;
  throw invalid(`The second argument must be ${shape}, not ${show(layout)}.`);
}

function checkPages(
  pages: Uint32Array,
  name: string,
  pageBytes: number,
  size: number,
  of: string,
  platform: Platform | undefined,
): void {
  const limit = Math.floor(size / pageBytes);
  // The loop takes longer than a GPU does to move as many pages of 4 KiB.
  if (pages.length >= MIN_NATIVE_CHECK && platform?.allBelow(pages, limit)) return;
  for (let i = 0; i < pages.length; i++) {
    if (pages[i]! < limit) continue;
    throw outOfRange(
      `${name}[${i}] is ${pages[i]!}, but ${of} holds ${limit} pages of ${pageBytes} bytes.`,
    );
  }
}

export function pagesLayout(
  pages: unknown,
  targetSize: number,
  sourceSize: number,
  platform?: Platform,
): Layout {
  const { pageBytes, from, to } = fieldsOf(pages, '{ pageBytes, from, to }');
  const pieceBytes = checkSize(pageBytes, 'pageBytes');
  if (pieceBytes === 0) throw invalid('pageBytes must be at least 1.');
  if (!types.isUint32Array(from) || !types.isUint32Array(to)) {
    throw invalid('from and to must be Uint32Arrays of page indices.');
  }
  const count = from.length;
  if (to.length !== count) {
    throw invalid(`from has ${count} indices and to has ${to.length}; they must pair up.`);
  }
  if (count === 0) return { byteLength: 0, plans: [] };
  const sourcePages = copyIndices(from, count);
  const targetPages = copyIndices(to, count);
  checkPages(sourcePages, 'from', pieceBytes, sourceSize, SOURCE, platform);
  checkPages(targetPages, 'to', pieceBytes, targetSize, DESTINATION, platform);
  return {
    byteLength: count * pieceBytes,
    plans: [{ count, pieceBytes, targetOffset: 0, targetPages, sourceOffset: 0, sourcePages }],
  };
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || types.isTypedArray(value);
}

export function rangesLayout(ranges: unknown, targetSize: number, sourceSize: number): Layout {
  const { from, to, lengths } = fieldsOf(ranges, '{ from, to, lengths }');
  if (!isList(from) || !isList(to) || !isList(lengths)) {
    throw invalid('from, to and lengths must be arrays of numbers.');
  }
  if (from.length !== lengths.length || to.length !== lengths.length) {
    const counts = `${from.length}, ${to.length} and ${lengths.length}`;
    throw invalid(`from, to and lengths have ${counts} entries; they must have the same number.`);
  }
  const plans: Plan[] = [];
  let byteLength = 0;
  for (let i = 0; i < lengths.length; i++) {
    const length = checkSize(lengths[i], 'Each length');
    const source = checkRange(from[i], length, sourceSize, SOURCE);
    const target = checkRange(to[i], length, targetSize, DESTINATION);
    if (length > 0) plans.push(contiguous(target, source, length));
    byteLength += length;
  }
  return { byteLength, plans };
}
