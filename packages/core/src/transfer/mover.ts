import { isHost, type ListPlace, type NearPlace } from '../memory/places.js';
import { DeviceStaging, STAGING_BYTES, STAGING_DEPTH } from '../memory/staging.js';
import type { Guard } from '../progress/cancellation.js';
import type { Plan } from '../provider/plan.js';
import type { Copier } from './copier.js';
import { type Crossing, withPinning } from './pinning.js';
import { pipeline } from './pipeline.js';
import { chunks, contiguous, gathering, pieces, scattering, sizeOf } from './plans.js';
import { devicePort, type Place, type Port } from './port.js';

const PIECES_AT_ONCE = 64;
/** A longer transfer is pinned a part at a time, so that it starts early and can be cancelled. */
const PIN_BYTES = 256 << 20;
const STREAMING_BYTES = 8 << 20;

/** Neither is a list, and at most one is host memory. */
function crossingOf(target: Place, source: Place): Crossing {
  const outward = target.sort === 'port' || (source.sort !== 'port' && target.sort === 'device');
  const far = outward ? target : source;
  const near = (outward ? source : target) as NearPlace;
  return far.sort === 'device'
    ? { port: devicePort(far), near, outward, device: far.allocation }
    : { port: far as Port, near, outward, device: undefined };
}

/** Moves bytes between any two places, of which at most one is a peer's. */
export class Mover {
  constructor(readonly copier: Copier) {}

  move(target: Place, source: Place, plan: Plan, guard: Guard): Promise<void> {
    if (source.sort === 'list') return this.gather(target, source, plan, guard);
    if (target.sort === 'list') return this.scatter(target, source, plan, guard);
    if (isHost(target) && isHost(source)) return this.copier.copy(target, source, plan, guard);

    const crossing = crossingOf(target, source);
    const { port, near } = crossing;
    if (port.accepts(near)) return this.cross(crossing, plan, guard);
    const pinAndCross = (part: Plan): Promise<void> =>
      withPinning(crossing, [part], guard, (pinned) => this.cross(pinned, part, guard));
    if (sizeOf(plan) <= PIN_BYTES) return pinAndCross(plan);
    return pipeline(chunks(plan, PIN_BYTES, Infinity), 2, pinAndCross);
  }

  moveAll(target: Place, source: Place, plans: readonly Plan[], guard: Guard): Promise<void> {
    const lists = source.sort === 'list' || target.sort === 'list';
    if (plans.length === 0 || lists || (isHost(target) && isHost(source))) {
      return pipeline(plans, PIECES_AT_ONCE, (plan) => this.move(target, source, plan, guard));
    }
    const crossing = crossingOf(target, source);
    const { port, near } = crossing;
    if (port.accepts(near)) return this.crossAll(crossing, plans, guard);
    return withPinning(crossing, plans, guard, (pinned) => this.crossAll(pinned, plans, guard));
  }

  private cross(crossing: Crossing, plan: Plan, guard: Guard): Promise<void> {
    const { port, near, outward } = crossing;
    if (!port.accepts(near)) return this.stage(crossing, plan, guard);
    return outward ? port.write(near, plan, guard) : port.read(near, plan, guard);
  }

  private crossAll(crossing: Crossing, plans: readonly Plan[], guard: Guard): Promise<void> {
    const { port, near, outward } = crossing;
    if (near.sort === 'view' || !port.takesRanges?.(near)) {
      return pipeline(plans, PIECES_AT_ONCE, (plan) => this.cross(crossing, plan, guard));
    }
    return outward ? port.writeRanges!(near, plans, guard) : port.readRanges!(near, plans, guard);
  }

  private stage({ port, near, outward }: Crossing, plan: Plan, guard: Guard): Promise<void> {
    const { staging } = port;
    // A device reads and writes memory and not the CPU's caches, so a long transfer goes around them.
    const streaming = staging instanceof DeviceStaging && sizeOf(plan) >= STREAMING_BYTES;
    const copy = (target: NearPlace, source: NearPlace, part: Plan): Promise<void> =>
      streaming && isHost(target) && isHost(source)
        ? this.copier.copy(target, source, part, guard, true)
        : this.move(target, source, part, guard);
    const parts = chunks(plan, STAGING_BYTES, Infinity);
    return pipeline(parts, STAGING_DEPTH, (chunk) =>
      staging.use(async (buffer) => {
        if (outward) {
          await copy(buffer, near, gathering(chunk));
          await port.write(buffer, scattering(chunk), guard);
        } else {
          await port.read(buffer, gathering(chunk), guard);
          await copy(near, buffer, scattering(chunk));
        }
      }),
    );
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
