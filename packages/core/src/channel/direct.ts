import type { HawserError } from '../errors.js';
import { type Block, type HostBlock, isStaging } from '../memory/block.js';
import type { Guard } from '../progress/cancellation.js';
import { TaskQueue } from '../progress/task-queue.js';
import { Deferred } from '../progress/waiting.js';
import type { Endpoint } from '../provider/endpoint.js';
import type { Capabilities } from '../provider/iface.js';
import type { RemoteKey } from '../provider/memory-domain.js';
import type { Outcome, Plan } from '../provider/plan.js';
import { inSlices, pipeline } from '../transfer/pipeline.js';
import type { Pool } from '../memory/pool.js';
import type { Port } from '../transfer/port.js';
import { type HostPlace, isHost, type NearPlace } from '../memory/places.js';
import { gathering, pieces, scattering, sourceStart, targetStart } from '../transfer/plans.js';

const PIECES_AT_ONCE = 64;

/** An endpoint's own put and get, with a queue for what it has no room for. */
export class Direct {
  /** How many puts the endpoint has finished, and how many of those a flush has covered. */
  private puts = 0;
  private flushed = 0;
  private putsInFlight = 0;
  private readonly waiting = new TaskQueue();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly transfers: NonNullable<Capabilities['transfers']>,
    /** Called when a transfer has started and not yet finished. */
    private readonly onPending: () => void,
  ) {}

  get unflushed(): boolean {
    return this.flushed < this.puts;
  }

  /** Whether a put may yet land, or may have been lost, if the endpoint broke now. */
  get inDoubt(): boolean {
    return this.putsInFlight > 0 || this.unflushed;
  }

  async flush(): Promise<void> {
    const { puts } = this;
    if (this.unflushed) await this.endpoint.flush?.();
    this.flushed = Math.max(this.flushed, puts);
  }

  port(key: RemoteKey, staging: Pool<HostBlock>): Port {
    const { endpoint, transfers } = this;
    const now = (near: NearPlace): boolean => endpoint.putNow !== undefined && isHost(near);
    const ranged = endpoint.putRanges !== undefined && endpoint.getRanges !== undefined;
    return {
      sort: 'port',
      staging,
      accepts: (near) =>
        now(near) ||
        isStaging(near, staging) ||
        (near.sort !== 'view' && endpoint.put !== undefined && transfers.local.includes(near.kind)),
      write: (source, plan, guard) =>
        this.counted(
          now(source)
            ? onViews(source as HostPlace, 'source', plan, guard, (view, part) =>
                endpoint.putNow!(key, view, part),
              )
            : this.run(source, plan, guard, (part) =>
                endpoint.put!(key, (source as Block).allocation, part),
              ),
        ),
      read: (target, plan, guard) =>
        now(target)
          ? onViews(target as HostPlace, 'target', plan, guard, (view, part) =>
              endpoint.getNow!(view, key, part),
            )
          : this.run(target, plan, guard, (part) =>
              endpoint.get!((target as Block).allocation, key, part),
            ),
      takesRanges: (near) =>
        ranged &&
        (near.sort === 'device' ? transfers.local.includes(near.kind) : isStaging(near, staging)),
      writeRanges: (source, plans, guard) =>
        this.counted(
          this.enqueue(source, guard, () =>
            endpoint.putRanges!(key, source.allocation, plans, false),
          ),
        ),
      readRanges: (target, plans, guard) =>
        this.enqueue(target, guard, () =>
          endpoint.getRanges!(target.allocation, key, plans, false),
        ),
      moveAlone: (write, { allocation }, plan, others = false) => {
        if (!write) return endpoint.getRanges!(allocation, key, [plan], !others);
        // Refuse, since a later flush could not tell when this put has finished.
        return endpoint.flush ? 'later' : endpoint.putRanges!(key, allocation, [plan], !others);
      },
    };
  }

  readonly resume = (): void => this.waiting.resume();

  close(error: HawserError): void {
    this.waiting.close(error);
  }

  private async counted(put: Promise<void>): Promise<void> {
    this.putsInFlight++;
    try {
      await put;
    } finally {
      this.putsInFlight--;
      // A put that failed midway may have pieces on their way too.
      if (this.endpoint.flush !== undefined) this.puts++;
    }
  }

  private enqueue(near: NearPlace, guard: Guard, start: () => Outcome): Promise<void> {
    const done = new Deferred();
    const attempt = (): boolean => {
      const outcome = start();
      if (outcome === 'later') return false;
      if (outcome === 'done') {
        done.resolve();
        return true;
      }
      const staged = near.sort === 'host' && near.pool !== undefined && !near.pinned;
      const transfer = staged ? outcome : guard.borrow(outcome);
      void transfer.then(done.resolve, done.reject).then(this.resume);
      this.onPending();
      return true;
    };
    this.waiting.add({ guard, attempt, fail: done.reject });
    return done.promise;
  }

  private run(
    near: NearPlace,
    plan: Plan,
    guard: Guard,
    start: (part: Plan) => Outcome,
  ): Promise<void> {
    const enqueue = (part: Plan): Promise<void> => this.enqueue(near, guard, () => start(part));
    const simple = plan.count === 1 && !plan.sourcePages && !plan.targetPages;
    if (simple || this.transfers.pages) return enqueue(plan);
    return pipeline(pieces(plan), PIECES_AT_ONCE, enqueue);
  }
}

/** Slices a copy that the endpoint does on this thread, and gives it one piece at a time. */
function onViews(
  place: HostPlace,
  side: 'source' | 'target',
  plan: Plan,
  guard: Guard,
  copy: (view: Uint8Array, plan: Plan) => void,
): Promise<void> {
  return inSlices(plan, guard, (slice) => {
    for (const piece of pieces(slice)) {
      const start = side === 'source' ? sourceStart(piece, 0) : targetStart(piece, 0);
      copy(
        place.part(start, piece.pieceBytes),
        side === 'source' ? scattering(piece) : gathering(piece),
      );
    }
  });
}
