import type { DeviceBlock } from '../memory/block.js';
import { isHost, type ListPlace, type NearPlace } from '../memory/places.js';
import { STAGING_BYTES, STAGING_DEPTH } from '../memory/staging.js';
import type { Guard } from '../progress/cancellation.js';
import type { Plan } from '../provider/plan.js';
import type { Copier } from './copier.js';
import { pipeline } from './pipeline.js';
import { chunks, contiguous, gathering, pieces, scattering } from './plans.js';
import { devicePort, type Place, type Port } from './port.js';

const PIECES_AT_ONCE = 64;

/** Moves bytes between any two places, of which at most one is a peer's. */
export class Mover {
  constructor(readonly copier: Copier) {}

  move(target: Place, source: Place, plan: Plan, guard: Guard): Promise<void> {
    if (source.sort === 'list') return this.gather(target, source, plan, guard);
    if (target.sort === 'list') return this.scatter(target, source, plan, guard);
    if (isHost(target) && isHost(source)) return this.copier.copy(target, source, plan, guard);

    const outward = target.sort === 'port' || (source.sort !== 'port' && target.sort === 'device');
    const far = outward ? target : source;
    const port = far.sort === 'device' ? devicePort(far) : (far as Port);
    const near = (outward ? source : target) as NearPlace;
    if (port.accepts(near)) {
      return outward ? port.write(near, plan, guard) : port.read(near, plan, guard);
    }
    return pipeline(chunks(plan, STAGING_BYTES, Infinity), STAGING_DEPTH, (chunk) =>
      port.staging.use(async (buffer) => {
        await this.move(buffer, source, gathering(chunk), guard);
        await this.move(target, buffer, scattering(chunk), guard);
      }),
    );
  }

  moveAll(target: Place, source: Place, plans: readonly Plan[], guard: Guard): Promise<void> {
    if (plans.length > 0 && target.sort === 'port' && target.takesRanges?.(source)) {
      return target.writeRanges!(source as DeviceBlock, plans, guard);
    }
    if (plans.length > 0 && source.sort === 'port' && source.takesRanges?.(target)) {
      return source.readRanges!(target as DeviceBlock, plans, guard);
    }
    return pipeline(plans, PIECES_AT_ONCE, (plan) => this.move(target, source, plan, guard));
  }

  private gather(target: Place, list: ListPlace, plan: Plan, guard: Guard): Promise<void> {
    function* parts(): Generator<[Place, Plan]> {
      for (const { targetOffset, sourceOffset, pieceBytes } of pieces(plan)) {
        for (const { place, offset, byteLength, skipped } of list.cover(sourceOffset, pieceBytes)) {
          yield [place, contiguous(targetOffset + skipped, offset, byteLength)];
        }
      }
    }
    return pipeline(parts(), PIECES_AT_ONCE, ([from, part]) =>
      this.move(target, from, part, guard),
    );
  }

  private scatter(list: ListPlace, source: Place, plan: Plan, guard: Guard): Promise<void> {
    function* parts(): Generator<[Place, Plan]> {
      for (const { targetOffset, sourceOffset, pieceBytes } of pieces(plan)) {
        for (const { place, offset, byteLength, skipped } of list.cover(targetOffset, pieceBytes)) {
          yield [place, contiguous(offset, sourceOffset + skipped, byteLength)];
        }
      }
    }
    return pipeline(parts(), PIECES_AT_ONCE, ([to, part]) => this.move(to, source, part, guard));
  }
}
