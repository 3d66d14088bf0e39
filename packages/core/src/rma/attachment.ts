import type { Connection } from '../peer/connection.js';
import { Fields } from '../control/fields.js';
import { HawserError, ignore } from '../errors.js';
import { LocalRegion } from '../memory/local-region.js';
import type { Ledger } from '../observe/stats.js';
import { memoryBarrier } from '../progress/board.js';
import type { Guard } from '../progress/cancellation.js';
import { Activity, Deferred } from '../progress/waiting.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Plan } from '../provider/plan.js';
import type { Span } from '../memory/places.js';
import { shifted, sizeOf } from '../transfer/plans.js';
import { staleKey } from '../channel/exposure.js';
import { readShape, type Shape } from './shape.js';
import { type OneSided, type Way, Ways } from './region-routes.js';

const NO_WORDS = new Int32Array(1);

/** The importer's half of a key: its lifetime, and the means to reach its memory. */
export class Attachment implements Pick<Guard, 'check'> {
  readonly id: number;
  /** Operations that have been accepted and have not settled. */
  readonly transfers = new Activity();
  /** Resolves, as soon as the key stops working, with whether that was the owner's doing. */
  readonly ended = new Deferred<boolean>();
  /** Why new operations are refused. */
  refusal: HawserError | undefined = undefined;
  /** The key holds while `words[slot] === generation`. */
  words: Int32Array = NO_WORDS;
  slot = 0;
  generation = 0;
  /** Both are set by `open`. */
  shape!: Shape;
  ways!: Ways;
  /** Why running operations stop too. */
  private error: HawserError | undefined = undefined;
  private opened: Ways | undefined = undefined;
  private releasing: Promise<void> | undefined = undefined;
  private readonly maps = new Set<LocalRegion>();
  private ready = false;
  private released = false;

  constructor(readonly connection: Connection) {
    this.id = connection.attachments.add(this);
  }

  get usable(): boolean {
    return this.ready && this.refusal === undefined;
  }

  async open(secret: string): Promise<void> {
    const { connection, id } = this;
    this.transfers.enter();
    try {
      const answer = new Fields(await connection.calls.request('attach', { id, secret }));
      this.shape = readShape(answer);
      if (answer.has('slot')) {
        this.slot = answer.size('slot');
        this.words = connection.board.wordsWith(this.slot);
        this.generation = answer.size('generation', -(2 ** 31));
      }
      this.opened = this.ways = new Ways(connection, id, this.shape);
      await this.ways.unpack(this);
      this.check();
      this.ready = true;
    } catch (error) {
      if (error instanceof HawserError && error.code === 'HAWSER_PROTOCOL') connection.fail(error);
      void this.detach();
      throw error;
    } finally {
      this.transfers.leave();
    }
  }

  check(): void {
    if (this.error !== undefined) throw this.error;
    this.connection.checkAlive();
    if (this.words[this.slot] !== this.generation) throw staleKey();
  }

  way(operation: OneSided, localKind: string, size: number): Way {
    return this.ways.choose(operation, localKind, size);
  }

  /**
   * The plans' offsets count from the start of the local span and of the region. Gives the way that
   * served, which is another than `way` if that one's key has turned out not to.
   */
  async move(
    operation: 'put' | 'get',
    way: Way,
    local: Omit<Span, 'byteLength'>,
    plans: readonly Plan[],
    caller: Guard & { ledger?: Ledger | undefined },
  ): Promise<Way> {
    const guard = {
      check: (): void => {
        caller.check();
        this.check();
      },
      borrow: <T>(work: Promise<T>) => caller.borrow(work),
    };
    const { mover } = this.connection.services;
    for (;;) {
      guard.check();
      if (this.ways.isAbandoned(way)) {
        const size = plans.reduce((sum, plan) => sum + sizeOf(plan), 0);
        way = this.way(operation, local.place.kind, size);
        if (caller.ledger !== undefined) caller.ledger = way.path.ledger;
      }
      const [target, source] = operation === 'put' ? [way, local] : [local, way];
      const placed = plans.map((plan) => shifted(plan, target.offset, source.offset));
      try {
        if (placed.length === 1) await mover.move(target.place, source.place, placed[0]!, guard);
        else await mover.moveAll(target.place, source.place, placed, guard);
        // Unless it is mapped here, memory goes with its owner, and may have been reused under a read.
        if (operation === 'get' && way.direct && way.place.sort === 'port') this.checkOwner();
        return way;
      } catch (error) {
        const unreachable = error instanceof HawserError && error.code === 'HAWSER_UNREACHABLE';
        if (!unreachable || !way.direct) throw error;
        guard.check();
        this.ways.abandon(way, error);
        // Pieces that did leave must not land on top of what follows this operation.
        if (operation === 'put') await this.connection.flushPuts();
      }
    }
  }

  map(): LocalRegion {
    if (this.refusal !== undefined) throw this.refusal;
    this.check();
    const { services } = this.connection;
    const block = services.memories.adopt(this.ways.map());
    const region = new LocalRegion(
      services.regions,
      block,
      this.shape.offset,
      this.shape.byteLength,
      'mapped',
    );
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

  /** The owner has taken the key back. Resolves when nothing more can land through it. */
  async revoke(): Promise<void> {
    const error = staleKey();
    const stopped = this.stop(error);
    const drained = [...this.maps].map((region) => {
      if (region.place.sort === 'device') region.refusal = error;
      (region.place.allocation as HostAllocation).isolate?.();
      return region.place.transfers.idle();
    });
    await Promise.all([stopped, ...drained]);
  }

  stop(error: HawserError): Promise<void> {
    this.refusal ??= error;
    this.error ??= error;
    this.ended.resolve(true);
    return this.detach();
  }

  private checkOwner(): void {
    memoryBarrier();
    this.connection.checkAlive();
  }

  private async release(): Promise<void> {
    const { connection } = this;
    await this.transfers.idle();
    // A put can be over and still on its way. If this fails, the peer is closed.
    if (connection.error === undefined) await connection.flushPuts().catch(ignore);
    this.opened?.release();
    this.released = true;
    this.letGo();
  }

  /** The owner may reuse the memory once it hears this, so mappings hold it back. */
  private letGo(): void {
    if (!this.released || this.maps.size > 0) return;
    this.connection.attachments.delete(this.id);
    this.connection.calls.notify('detach', { id: this.id });
  }
}
