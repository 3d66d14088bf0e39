import { type AnyOperation, Operation } from '../progress/operation.js';
import { HawserError, toHawserError } from '../errors.js';
import type { DeviceBlock } from '../memory/block.js';
import { identityOf, positionOf } from '../memory/identity.js';
import type { LocalRegion } from '../memory/local-region.js';
import { DONE, pacer } from '../progress/pacer.js';
import type { Outcome, Plan } from '../provider/plan.js';
import { PieceList } from '../transfer/piece-list.js';
import type { Port } from '../transfer/port.js';
import { contiguous, shifted } from '../transfer/plans.js';
import type { Attachment } from './attachment.js';
import type { RegionRoute } from './region-routes.js';

/** A longer transfer costs more than its own record does, and should not wait for others. */
const MAX_BYTES = 1 << 20;
const MAX_PIECES = 16_384;
/** What a transfer on a device costs the event loop, in bytes of a copy on the host. */
const PACE_BYTES = 16 << 10;

interface Batch {
  readonly operation: Operation<void>;
  readonly route: RegionRoute;
  readonly list: PieceList;
  /** The scheduler's count of barriers when the batch was made. */
  readonly barriers: number;
}

/**
 * Makes one operation, with one promise, of the plain puts or gets that one synchronous stretch of
 * code issues on one block of device memory, where the transport takes ranges. Like `InlineAccess`,
 * it gives `undefined` for any other call, which the scheduled transfer then does or refuses.
 */
export class DeviceBatcher {
  /** The batches that have not started. */
  private readonly open = new Map<DeviceBlock, Batch>();
  /** How many calls this stretch of code has made, and whether the last stretch made just one. */
  private calls = 0;
  private oneByOne = false;
  private last: { kind: string; byteLength: number; route: RegionRoute } | undefined = undefined;

  constructor(
    private readonly attachment: Attachment,
    private readonly name: 'put' | 'get',
  ) {}

  add(data: LocalRegion, offset: number): Promise<void> | undefined {
    if (data.place.sort !== 'device') return undefined;
    if (!this.admits(data, offset)) return undefined;
    const { name, attachment } = this;
    const { place } = data;
    // The scheduled transfer checks for an overlap.
    if (attachment.identity.visible && identityOf(positionOf(place)) === attachment.identity)
      return undefined;
    // One region of 2 GiB makes V8 keep every region's length as a double, which it would box.
    const byteLength = data.byteLength | 0;
    const route = this.routeFor(place.kind, byteLength);
    if (route.place.sort !== 'port' || !route.place.takesRanges?.(place)) return undefined;
    const to = name === 'put' ? offset : data.offset;
    const from = name === 'put' ? data.offset : offset;
    if (this.calls++ === 0) {
      void DONE.then(this.endStretch);
      const alone = this.oneByOne
        ? this.goAlone(place, route, contiguous(to, from, byteLength))
        : undefined;
      if (alone !== undefined) return alone;
    }
    let batch = this.open.get(place);
    if (batch?.route === route && this.hasRoom(batch)) batch.list.add(to, from, byteLength);
    else this.open.set(place, (batch = this.begin(place, route, contiguous(to, from, byteLength))));
    return batch.operation.result.promise;
  }

  private routeFor(kind: string, byteLength: number): RegionRoute {
    const { attachment, last } = this;
    const same = last?.kind === kind && last.byteLength === byteLength;
    if (same && !attachment.routes.isAbandoned(last.route)) return last.route;
    const route = attachment.routes.choose(this.name, kind, byteLength);
    this.last = { kind, byteLength, route };
    return route;
  }

  private readonly endStretch = (): void => {
    this.oneByOne = this.calls === 1;
    this.calls = 0;
  };

  /** Starts a lone transfer with no operation, which would add half to the time of a short copy. */
  private goAlone(place: DeviceBlock, route: RegionRoute, plan: Plan): Promise<void> | undefined {
    const { attachment } = this;
    const { scheduler, link } = attachment;
    if (!scheduler.clear || scheduler.active.count > 0) return undefined;
    const put = this.name === 'put';
    let outcome: Outcome;
    try {
      attachment.check();
      const placed = shifted(plan, put ? route.offset : 0, put ? 0 : route.offset);
      outcome = (route.place as Port).moveAlone!(put, place, placed);
    } catch {
      return undefined;
    }
    if (outcome === 'later') return undefined;
    if (outcome !== 'done') return this.begin(place, route, plan, outcome).operation.result.promise;
    if (put) link.board.wakeWatcher();
    route.tally.count(plan.pieceBytes);
    return pacer.finish(PACE_BYTES);
  }

  private admits(data: LocalRegion, offset: number): boolean {
    const { shape, refusal } = this.attachment;
    const { byteLength } = data;
    try {
      data.checkLive();
      if (this.name === 'get') data.checkWritable();
    } catch {
      return false;
    }
    return (
      byteLength > 0 &&
      byteLength <= MAX_BYTES &&
      Number.isSafeInteger(offset) &&
      offset >= 0 &&
      offset + byteLength <= shape.byteLength &&
      refusal === undefined &&
      (this.name === 'get' || shape.access === 'read-write')
    );
  }

  private hasRoom({ operation, list, barriers }: Batch): boolean {
    const { scheduler } = this.attachment;
    return barriers === scheduler.barriers && list.count < MAX_PIECES && operation.state !== 'done';
  }

  private begin(
    place: DeviceBlock,
    route: RegionRoute,
    first: Plan,
    started?: Promise<void>,
  ): Batch {
    const { link, scheduler, transfers } = this.attachment;
    const list = new PieceList(first.targetOffset, first.sourceOffset, first.pieceBytes);
    const body = (self: AnyOperation): Promise<void> => this.run(self, place, route, list, started);
    const operation = new Operation(link, this.name, undefined, place, body, transfers);
    operation.ledger = route.channel.ledger;
    void scheduler.submit(operation);
    return { operation, route, list, barriers: scheduler.barriers };
  }

  private async run(
    operation: AnyOperation,
    place: DeviceBlock,
    route: RegionRoute,
    list: PieceList,
    started: Promise<void> | undefined,
  ): Promise<void> {
    const { attachment, name } = this;
    // Even with nothing started, this lets the rest of the stretch join.
    const over = await started?.then(() => true, unlessUnreachable);
    if (this.open.get(place)?.operation === operation) this.open.delete(place);
    const plans = list.plans();
    try {
      if (!over) route = await attachment.move(name, route, { place, offset: 0 }, plans, operation);
    } catch (cause) {
      const error = toHawserError(cause, 'HAWSER_PEER_LOST', name);
      // The operation counts the first failure itself.
      for (let i = 1; i < list.count; i++) operation.ledger!.failed(name, error);
      throw error;
    }
    if (name === 'put' && route.direct) attachment.link.board.wakeWatcher();
    for (const { count, pieceBytes } of plans) {
      for (let i = 0; i < count; i++) route.tally.count(pieceBytes);
    }
  }
}

/** The scheduled transfer finds the next route. */
function unlessUnreachable(error: unknown): false {
  if (error instanceof HawserError && error.code === 'HAWSER_UNREACHABLE') return false;
  throw error;
}
