import { invalid, toHawserError } from '../errors.js';
import { cancellable } from '../progress/cancellation.js';
import type { Memories } from '../memory/memories.js';
import type { Platform } from '../provider/platform.js';
import type { Mover } from './mover.js';
import { checkTransferOptions, priorWork, type TransferOptions } from '../arguments.js';
import type { NearPlace, Span } from '../memory/places.js';
import { contiguous } from './plans.js';

interface Services {
  readonly platform: Platform | undefined;
  readonly memories: Memories;
  readonly mover: Mover;
}

/** Where a span starts, on a scale that is comparable among spans with the same `space`. */
function locate({ place, offset }: Span<NearPlace>, { platform }: Services): [unknown, bigint] {
  if (place.sort === 'device' || (place.sort === 'host' && place.allocation.address !== 0n)) {
    return [place.kind, place.allocation.address + BigInt(offset)];
  }
  const first = place.part(offset, 1);
  return platform ? ['host', platform.addressOf(first)] : [first.buffer, BigInt(first.byteOffset)];
}

/** Slices run in any order, so an overlap would read bytes that were already overwritten. */
function refuseOverlap(target: Span, source: Span, services: Services): void {
  const piecesOf = ({ place, offset, byteLength }: Span): readonly Span<NearPlace>[] =>
    place.sort === 'list' ? place.spans : [{ place, offset, byteLength }];
  for (const to of piecesOf(target)) {
    const [space, start] = locate(to, services);
    for (const from of piecesOf(source)) {
      const [otherSpace, otherStart] = locate(from, services);
      const gap = Number(otherStart - start);
      const touching = to.byteLength > 0 && from.byteLength > 0 && space === otherSpace;
      if (touching && gap < to.byteLength && -gap < from.byteLength) {
        throw invalid('The source and the target overlap. Copy through another buffer.');
      }
    }
  }
}

/** A region's `read` and `write`. The spans have the same length. */
export function copyLocally(
  services: Services,
  target: Span,
  source: Span,
  options: TransferOptions | undefined,
): Promise<void> {
  checkTransferOptions(options);
  return cancellable('copy', options, async (guard) => {
    if (source.byteLength === 0) return;
    refuseOverlap(target, source, services);
    target.place.enter();
    source.place.enter();
    try {
      const after = priorWork(options);
      if (after !== undefined) {
        const local = source.place.kind === 'host' ? target.place : source.place;
        await services.memories.waitForWork(after, local, 'host', guard);
      }
      const plan = contiguous(target.offset, source.offset, source.byteLength);
      await services.mover.move(target.place, source.place, plan, guard);
    } catch (error) {
      throw toHawserError(error, 'HAWSER_NO_DEVICE', 'copy');
    } finally {
      target.place.leave();
      source.place.leave();
    }
  });
}
