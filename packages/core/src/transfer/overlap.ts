// The pieces of a transfer move in any order, so an overlap would read bytes that were already
// overwritten. Two mappings of one allocation overlap too, though their addresses differ.
import { type HawserError, invalid } from '../errors.js';
import { type Identity, identityOf, positionOf } from '../memory/identity.js';
import type { NearPlace, Span } from '../memory/places.js';
import type { Plan } from '../provider/plan.js';
import type { Platform } from '../provider/platform.js';
import { sourceStart, targetStart } from './plans.js';

/** Bytes that a transfer reads or writes. Only those in the same `space` can be compared. */
interface Stretch {
  readonly space: unknown;
  readonly start: number | bigint;
  readonly end: number | bigint;
  readonly written: boolean;
}

export function overlapping(): HawserError {
  return invalid('The source and the target overlap. Copy through another buffer.');
}

function anyOverlap(stretches: Stretch[]): boolean {
  const furthest = new Map<unknown, [read: number | bigint, written: number | bigint]>();
  stretches.sort((a, b) => (a.start < b.start ? -1 : 1));
  for (const { space, start, end, written } of stretches) {
    const ends = furthest.get(space) ?? [0, 0];
    if (start < ends[written ? 0 : 1]) return true;
    if (end > ends[written ? 1 : 0]) ends[written ? 1 : 0] = end;
    furthest.set(space, ends);
  }
  return false;
}

function piecesOf({ place, offset, byteLength }: Span): readonly Span<NearPlace>[] {
  return place.sort === 'list' ? place.spans : [{ place, offset, byteLength }];
}

function addressOf(
  { place, offset }: Span<NearPlace>,
  platform: Platform | undefined,
): bigint | undefined {
  if (place.sort === 'view') return platform?.addressOf(place.part(offset, 1));
  return place.allocation.address === 0n ? undefined : place.allocation.address + BigInt(offset);
}

/** For a copy within this process. Wrapped memory is recognised only by its address. */
export function spansOverlap(target: Span, source: Span, platform: Platform | undefined): boolean {
  const stretches: Stretch[] = [];
  for (const [span, written] of [
    [target, true],
    [source, false],
  ] as const) {
    for (const piece of piecesOf(span)) {
      const { place, offset, byteLength } = piece;
      if (byteLength === 0) continue;
      const position = positionOf(place);
      const space = identityOf(position) ?? position.root;
      const start = position.start + offset;
      stretches.push({ space, start, end: start + byteLength, written });
      const address = addressOf(piece, platform);
      if (address === undefined) continue;
      stretches.push({
        space: place.kind,
        start: address,
        end: address + BigInt(byteLength),
        written,
      });
    }
  }
  return anyOverlap(stretches);
}

/**
 * For a put or a get, whose remote region starts at `base` in `remote`. A piece that is copied onto
 * itself does no harm.
 */
export function plansOverlap(
  put: boolean,
  local: Span,
  remote: Identity,
  base: number,
  plans: readonly Plan[],
): boolean {
  const isRemote = ({ place }: Span<NearPlace>): boolean =>
    identityOf(positionOf(place)) === remote;
  if (!remote.visible || !piecesOf(local).some(isRemote)) return false;
  const stretches: Stretch[] = [];
  for (const plan of plans) {
    for (let i = 0; i < plan.count; i++) {
      const near = local.offset + (put ? sourceStart : targetStart)(plan, i);
      const far = base + (put ? targetStart : sourceStart)(plan, i);
      const parts =
        local.place.sort === 'list'
          ? local.place.cover(near, plan.pieceBytes)
          : [{ place: local.place, offset: near, byteLength: plan.pieceBytes, skipped: 0 }];
      for (const part of parts) {
        const here = isRemote(part) ? positionOf(part.place).start + part.offset : undefined;
        const there = far + part.skipped;
        if (here === there) continue;
        stretches.push({ space: remote, start: there, end: there + part.byteLength, written: put });
        if (here === undefined) continue;
        stretches.push({ space: remote, start: here, end: here + part.byteLength, written: !put });
      }
    }
  }
  return anyOverlap(stretches);
}
