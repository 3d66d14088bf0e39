import type { ControlLink } from '../control/link.js';
import { HawserError } from '../errors.js';
import type { DeviceBlock } from '../memory/block.js';
import { identityOf, positionOf } from '../memory/identity.js';
import type { LocalRegion } from '../memory/local-region.js';
import { memoryBarrier } from '../progress/board.js';
import { Operation, type Sequencer, type Use } from '../progress/operation.js';
import { DONE } from '../progress/pacer.js';
import { Activity } from '../progress/waiting.js';
import type { Plan } from '../provider/plan.js';
import type { Pages } from '../transfer/layouts.js';
import { PageMemo } from '../transfer/page-memo.js';
import { planOf, shifted, sizeOf } from '../transfer/plans.js';
import type { Port } from '../transfer/port.js';
import type { Attachment } from './attachment.js';
import type { RegionRoute } from './region-routes.js';

interface Call {
  readonly attachment: Attachment;
  readonly route: RegionRoute;
  readonly place: DeviceBlock;
  /** As the endpoint got it. */
  readonly plan: Plan;
  readonly outcome: Promise<void>;
}

/** The calls of one stretch of code. */
class Batch {
  readonly calls: Call[] = [];
  readonly operation: Operation<void>;
  readonly barriers: number;
  open = true;
  private readonly running = new Activity();
  private failed = false;
  private readonly use: Use;

  constructor(
    { link, scheduler }: Attachment,
    private readonly name: 'put' | 'get',
    readonly ledger: RegionRoute['channel']['ledger'],
  ) {
    this.use = name === 'put' ? 'read' : 'write';
    const finished = this.finish(link);
    this.operation = new Operation(link, name, undefined, undefined, () => finished);
    this.operation.ledger = ledger;
    this.barriers = scheduler.barriers;
    void scheduler.submit(this.operation);
  }

  add(call: Call): void {
    call.place.enter(this.use);
    call.attachment.transfers.enter();
    // A transport may give one promise for several calls.
    if (call.outcome !== this.calls.at(-1)?.outcome) {
      this.running.enter();
      call.outcome.then(this.succeed, this.fail);
    }
    this.calls.push(call);
  }

  private readonly succeed = (): void => this.running.leave();

  private readonly fail = (): void => {
    this.failed = true;
    this.running.leave();
  };

  private async finish(link: ControlLink): Promise<void> {
    const { name, calls } = this;
    await DONE;
    this.open = false;
    await this.running.idle();
    try {
      for (const call of calls) {
        const route = this.failed ? await this.recover(call) : call.route;
        route.tally.count(sizeOf(call.plan));
      }
      if (name === 'put') {
        link.board.wakeWatcher();
      } else {
        // The memory goes with its owner, and may have been reused under the read.
        memoryBarrier();
        link.checkAlive();
      }
    } finally {
      for (const { place, attachment } of calls.splice(0)) {
        place.leave(this.use);
        attachment.transfers.leave();
      }
    }
  }

  /** The scheduled transfer finds the next route for a key that has turned out not to serve. */
  private async recover({ attachment, route, place, plan, outcome }: Call): Promise<RegionRoute> {
    try {
      await outcome;
      return route;
    } catch (error) {
      if (!(error instanceof HawserError) || error.code !== 'HAWSER_UNREACHABLE') throw error;
      const put = this.name === 'put';
      const plans = [shifted(plan, put ? -route.offset : 0, put ? 0 : -route.offset)];
      return attachment.move(this.name, route, { place, offset: 0 }, plans, this.operation);
    }
  }
}

/** What the regions of one peer have in common, for one direction. */
interface Shared {
  readonly from: PageMemo;
  readonly to: PageMemo;
  batch: Batch | undefined;
}

const ofPeers = new WeakMap<Sequencer, Record<'put' | 'get', Shared>>();
const newShared = (): Shared => ({ from: new PageMemo(), to: new PageMemo(), batch: undefined });

/**
 * Makes one operation, with one promise, of the plain `putPages` or `getPages` that a stretch of code
 * issues on device memory, in any of one peer's regions. Each goes to the transport at once. It
 * gives `undefined` if anything is amiss.
 */
export class PageBatcher {
  private readonly shared: Shared;
  private last: { kind: string; byteLength: number; route: RegionRoute } | undefined = undefined;

  constructor(
    private readonly attachment: Attachment,
    private readonly name: 'put' | 'get',
  ) {
    const both = ofPeers.get(attachment.scheduler) ?? { put: newShared(), get: newShared() };
    ofPeers.set(attachment.scheduler, both);
    this.shared = both[name];
  }

  add(data: LocalRegion, pages: Pages): Promise<void> | undefined {
    const { attachment, name, shared } = this;
    if (data.place.sort !== 'device') return undefined;
    const { scheduler, shape, identity } = attachment;
    if (!scheduler.clear || attachment.refusal !== undefined) return undefined;
    const { from, to } = shared;
    const { place } = data;
    // The scheduled transfer checks for an overlap.
    if (identity.visible && identityOf(positionOf(place)) === identity) return undefined;
    const put = name === 'put';
    let call: Call;
    try {
      if (put && shape.access === 'read') return undefined;
      if (!from.take(pages.from) || !to.take(pages.to)) return undefined;
      const { pageBytes } = pages;
      const count = from.pages.length;
      const fits =
        Number.isSafeInteger(pageBytes) &&
        pageBytes > 0 &&
        count === to.pages.length &&
        (put ? from : to).extent * pageBytes <= data.byteLength &&
        (put ? to : from).extent * pageBytes <= shape.byteLength;
      if (!fits) return undefined;
      data.checkLive();
      if (!put) data.checkWritable();
      attachment.check();
      const route = this.routeFor(place, count * pageBytes);
      if (route === undefined) return undefined;
      const plan = put
        ? planOf(count, pageBytes, route.offset, to.pages, data.offset, from.pages)
        : planOf(count, pageBytes, data.offset, to.pages, route.offset, from.pages);
      const outcome = (route.place as Port).moveAlone!(put, place, plan, true);
      if (outcome === 'later') return undefined;
      call = { attachment, route, place, plan, outcome: outcome === 'done' ? DONE : outcome };
    } catch {
      return undefined;
    }
    let { batch } = shared;
    const { ledger } = call.route.channel;
    if (!batch?.open || batch.barriers !== scheduler.barriers || batch.ledger !== ledger) {
      batch = shared.batch = new Batch(attachment, name, ledger);
    }
    batch.add(call);
    return batch.operation.result.promise;
  }

  private routeFor(place: DeviceBlock, byteLength: number): RegionRoute | undefined {
    const { attachment, last } = this;
    const { kind } = place;
    const same = last?.kind === kind && last.byteLength === byteLength;
    if (same && !attachment.routes.isAbandoned(last.route)) return last.route;
    const route = attachment.routes.choose(this.name, kind, byteLength);
    if (route.place.sort !== 'port' || !route.place.takesRanges?.(place)) return undefined;
    this.last = { kind, byteLength, route };
    return route;
  }
}
