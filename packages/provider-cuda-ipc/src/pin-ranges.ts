// Which parts of a host allocation are pinned for a transfer.
import type { Plan } from '@hawser/core/provider';

export type PlanSide = 'source' | 'target';

/** The least that is pinned, and a multiple of every page size. */
export const GRANULE = 64 << 10;
/**
 * The most in one registration. The driver blocks every thread's calls meanwhile, for 50 µs a MiB.
 */
export const MAX_PIN_BYTES = 32 << 20;
/** Beyond this many registrations, a sparsely used allocation gets longer ones. */
const MAX_PINS = 16_384;

/** Whether `test` holds for the granules of each piece, from `first` up to but without `end`. */
export function everyPiece(
  plans: readonly Plan[],
  side: PlanSide,
  test: (first: number, end: number) => boolean,
): boolean {
  for (const plan of plans) {
    const offset = side === 'source' ? plan.sourceOffset : plan.targetOffset;
    const pages = side === 'source' ? plan.sourcePages : plan.targetPages;
    const length = pages ? plan.pieceBytes : plan.count * plan.pieceBytes;
    for (let i = 0, count = pages ? plan.count : 1; i < count; i++) {
      const start = offset + (pages ? pages[i]! * length : 0);
      if (!test(Math.floor(start / GRANULE), Math.ceil((start + length) / GRANULE))) return false;
    }
  }
  return true;
}

/**
 * The ranges to pin, as offset, length, offset, and so on. They cover each `unit` of bytes that the
 * plans touch, except the granules that are `done`. None crosses a multiple of `MAX_PIN_BYTES`.
 */
export function rangesFor(
  plans: readonly Plan[],
  side: PlanSide,
  byteLength: number,
  unit: number,
  done?: Uint8Array,
): number[] {
  const each = unit / GRANULE;
  const units = new Set<number>();
  everyPiece(plans, side, (first, end) => {
    for (let at = Math.floor(first / each); at * each < end; at++) units.add(at);
    return true;
  });
  const ranges: number[] = [];
  let end = -1;
  for (const index of Float64Array.from(units).sort()) {
    for (let at = index * unit; at < Math.min((index + 1) * unit, byteLength); at += GRANULE) {
      if (done?.[at / GRANULE]) continue;
      if (at !== end || at % MAX_PIN_BYTES === 0) ranges.push(at, 0);
      end = Math.min(at + GRANULE, byteLength);
      ranges[ranges.length - 1]! += end - at;
    }
  }
  return ranges;
}

export function bytesIn(ranges: readonly number[]): number {
  return ranges.reduce((sum, value, i) => sum + (i % 2) * value, 0);
}

export interface Usage {
  readonly byteLength: number;
  /** How much of the allocation is in memory already. */
  readonly residentBytes: number;
  /** The unit and the number of its registrations so far. */
  readonly unit: number;
  readonly pins: number;
}

/**
 * Pinning makes pages resident, so a sparsely used allocation is pinned only where it is used. One
 * that is half full gets the longest registrations, from which the copy engine is fastest.
 */
export function unitFor({ byteLength, residentBytes, unit, pins }: Usage): number {
  if (2 * residentBytes >= byteLength) return MAX_PIN_BYTES;
  return pins > MAX_PINS ? Math.min(8 * unit, MAX_PIN_BYTES) : unit;
}

/** Whether starting afresh with this unit would need far fewer registrations. */
export function isFragmented({ byteLength, pins }: Usage, unit: number): boolean {
  return pins > Math.min(MAX_PINS, 16 + (4 * byteLength) / unit);
}
