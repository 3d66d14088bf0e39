import { setTimeout as sleep } from 'node:timers/promises';
import { type Channels, VERDICT_MS } from '../channel/channels.js';
import { staleKey } from '../channel/exposure.js';
import { Fields } from '../control/fields.js';
import type { ControlLink } from '../control/link.js';
import { HawserError, ignore } from '../errors.js';
import { identify, type Identity, identityNamed } from '../memory/identity.js';
import { LocalRegion } from '../memory/local-region.js';
import type { Span } from '../memory/places.js';
import { memoryBarrier } from '../progress/board.js';
import type { AnyOperation, Scope, Sequencer } from '../progress/operation.js';
import { Activity, Deferred } from '../progress/waiting.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Plan } from '../provider/plan.js';
import { plansOverlap } from '../transfer/overlap.js';
import { shifted, sizeOf } from '../transfer/plans.js';
import { type RegionRoute, RegionRoutes } from './region-routes.js';
import { readShape, type Shape } from './shape.js';

const NO_WORDS = new Int32Array(1);

/** A key's secret, or a name. `watch` asks to be told of names that are published later. */
export type Wanted =
  { readonly secret: string } | { readonly name: string; readonly watch: boolean };

/** The importer's half of a key: its lifetime, and the means to reach its memory. */
export class Attachment implements Scope {
  readonly link: ControlLink;
  /** Operations that have been accepted and have not ended. */
  readonly transfers = new Activity();
  /** Resolves, as soon as the key stops working, with whether that was the owner's doing. */
  readonly ended = new Deferred<boolean>();
  /** Why new operations are refused. */
  refusal: HawserError | undefined = undefined;
  /** The key holds while `words[slot] === generation`. */
  words: Int32Array = NO_WORDS;
  slot = 0;
  generation = 0;
  /** These three are set by `open`. */
  shape!: Shape;
  routes!: RegionRoutes;
  identity!: Identity;
  /** Why running operations stop too. */
  private error: HawserError | undefined = undefined;
  private releasing: Promise<void> | undefined = undefined;
  private readonly maps = new Set<LocalRegion>();
  private ready = false;
  private released = false;

  constructor(
    readonly channels: Channels,
    readonly scheduler: Sequencer,
    readonly id: number,
    /** Told once the id may be used again. */
    private readonly onGone: () => void,
  ) {
    this.link = channels.link;
  }

  get usable(): boolean {
    return this.ready && this.refusal === undefined;
  }

  /** `shortLived` is as for `RegionRoutes.unpack`. */
  async open(wanted: Wanted, shortLived = false): Promise<void> {
    const { link, id } = this;
    this.transfers.enter();
    try {
      const answer = new Fields(await link.calls.request('attach', { id, ...wanted }));
      this.shape = readShape(answer);
      this.identity = identityNamed(this.shape.identity);
      if (answer.has('slot')) {
        this.slot = answer.size('slot');
        this.words = link.board.wordsWith(this.slot);
        this.generation = answer.size('generation', -(2 ** 31));
      }
      this.routes = new RegionRoutes(this.channels, id, this.shape);
      await this.routes.unpack(this, shortLived);
      this.check();
      this.ready = true;
    } catch (error) {
      if (error instanceof HawserError && error.code === 'HAWSER_PROTOCOL') link.fail(error);
      void this.detach();
      throw error;
    } finally {
      this.transfers.leave();
    }
  }

  check(): void {
    if (this.error !== undefined) throw this.error;
    this.link.checkAlive();
    if (this.words[this.slot] !== this.generation) throw staleKey();
  }

  startGrace(error: HawserError): () => void {
    return this.link.startGrace(error);
  }

  /**
   * The plans' offsets count from the start of the local span and of the region. Gives the route that
   * served, which is another if this one has failed.
   */
  async move(
    name: 'put' | 'get',
    route: RegionRoute,
    local: Omit<Span, 'byteLength'>,
    plans: readonly Plan[],
    operation: AnyOperation,
  ): Promise<RegionRoute> {
    // From here on, the end of the key stops the operation too.
    operation.scope = this;
    const { mover } = this.link.services;
    for (;;) {
      operation.check();
      if (this.routes.isAbandoned(route)) {
        const size = plans.reduce((sum, plan) => sum + sizeOf(plan), 0);
        route = this.routes.choose(name, local.place.kind, size);
        operation.ledger &&= route.channel.ledger;
      }
      const [target, source] = name === 'put' ? [route, local] : [local, route];
      const placed = plans.map((plan) => shifted(plan, target.offset, source.offset));
      try {
        if (placed.length === 1)
          await mover.move(target.place, source.place, placed[0]!, operation);
        else await mover.moveAll(target.place, source.place, placed, operation);
        // Unless it is mapped here, memory goes with its owner, and may have been reused under a read.
        if (name === 'get' && route.direct && route.place.sort === 'port') this.checkOwner();
        return route;
      } catch (error) {
        // Pieces that did leave must not land on top of what follows this operation.
        if (!route.channel.open) await this.channels.lossesSettled;
        const code = error instanceof HawserError ? error.code : undefined;
        if (route.direct && code === 'HAWSER_ACCESS_DENIED') await this.checkWhyRefused();
        const unreachable = code === 'HAWSER_UNREACHABLE';
        if (!unreachable || (!route.direct && route.channel.open)) throw error;
        operation.check();
        this.routes.abandon(route, error as HawserError);
        if (name === 'put') await this.channels.flushPuts();
      }
    }
  }

  /** Whether a transfer would read bytes that it also writes. */
  overlaps(name: 'put' | 'get', local: Span, plans: readonly Plan[]): boolean {
    const { identityOffset, offset } = this.shape;
    return plansOverlap(name === 'put', local, this.identity, identityOffset + offset, plans);
  }

  map(start: number, byteLength: number): LocalRegion {
    if (this.refusal !== undefined) throw this.refusal;
    this.check();
    const { memories, regions } = this.link.services;
    const block = memories.adopt(this.routes.map());
    identify(block, this.identity);
    const region = new LocalRegion(regions, block, this.shape.offset + start, byteLength, 'mapped');
    region.access = this.shape.access;
    this.maps.add(region);
    region.onFreed = () => {
      this.maps.delete(region);
      this.letGo();
    };
    return region;
  }

  /** Lets what was started finish. */
  detach(): Promise<void> {
    this.refusal ??= new HawserError('HAWSER_CLOSED', 'This remote region has been detached.');
    this.ended.resolve(false);
    return (this.releasing ??= this.release());
  }

  /** Fails its operations, and resolves when they have ended. */
  stop(error: HawserError): Promise<void> {
    this.refusal ??= error;
    this.error ??= error;
    this.ended.resolve(true);
    return this.detach();
  }

  /** The owner has taken the key back. Resolves when nothing more can land through it. */
  async revoke(): Promise<void> {
    const error = staleKey();
    const stopped = this.stop(error);
    const drained = [...this.maps].map((region) => {
      if (region.place.sort === 'device') region.refusal = error;
      (region.place.allocation as HostAllocation).isolate?.();
      region.keyRefusal = error;
      return Promise.all([region.revokeKeys(), region.place.writes.idle()]);
    });
    await Promise.all([stopped, ...drained]);
  }

  /** Access was checked here, so a device that refuses may only be first to know that the key has ended. */
  private async checkWhyRefused(): Promise<void> {
    this.check();
    await sleep(VERDICT_MS);
    this.check();
  }

  private checkOwner(): void {
    memoryBarrier();
    this.link.checkAlive();
  }

  private async release(): Promise<void> {
    await this.transfers.idle();
    // A put can be over and still on its way. If this fails, the peer is closed.
    if (this.link.error === undefined) await this.channels.flushPuts().catch(ignore);
    (this.routes as RegionRoutes | undefined)?.release();
    this.released = true;
    this.letGo();
  }

  /** The owner may reuse the memory once it hears this, so mappings hold it back. */
  private letGo(): void {
    if (!this.released || this.maps.size > 0) return;
    this.onGone();
    this.link.calls.notify('detach', { id: this.id });
  }
}
