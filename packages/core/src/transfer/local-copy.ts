import { toHawserError } from '../errors.js';
import { cancellable } from '../progress/cancellation.js';
import type { Memories } from '../memory/memories.js';
import type { Platform } from '../provider/platform.js';
import type { Mover } from './mover.js';
import { checkTransferOptions, priorWork, type TransferOptions } from '../arguments.js';
import type { Span } from '../memory/places.js';
import { overlapping, spansOverlap } from './overlap.js';
import { contiguous } from './plans.js';

interface Services {
  readonly platform: Platform | undefined;
  readonly memories: Memories;
  readonly mover: Mover;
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
    if (spansOverlap(target, source, services.platform)) throw overlapping();
    target.place.enter();
    source.place.enter('read');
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
      source.place.leave('read');
    }
  });
}
