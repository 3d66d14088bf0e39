import { clearTimeout, setTimeout } from 'node:timers';
import { acquire, DONE, memoryBarrier, messageOf } from '@hawser/core';
import type { Link } from './link.js';

/**
 * Warn of a failure that no quiet has reported after this long, since it may be why a program
 * hangs.
 */
const WARN_AFTER_MS = 2000;

/** The operations between one quiet and the next. */
class Batch {
  private count = 0;
  private onIdle: (() => void) | undefined;

  constructor(private readonly fail: (error: unknown) => void) {}

  add(operation: Promise<unknown>): void {
    this.count++;
    operation.then(this.done, this.failed);
  }

  idle(): Promise<void> {
    return this.count === 0 ? DONE : new Promise((resolve) => (this.onIdle = resolve));
  }

  private readonly done = (): void => {
    if (--this.count === 0) this.onIdle?.();
  };

  private readonly failed = (error: unknown): void => {
    this.fail(error);
    this.done();
  };
}

/**
 * Tracks the operations that `fence` and `quiet` cover. The cost depends on the PEs in use, not the
 * job's size.
 */
export class Completion {
  private dirty: Link[] = [];
  /**
   * The links of each unfinished drain. They are no longer dirty, but their puts may be in flight.
   */
  private readonly flushing = new Set<readonly Link[]>();
  private batch: Batch | undefined;
  private newest: Promise<unknown> | undefined;
  private draining: Promise<unknown> | undefined;
  private failure: { error: unknown; warning: NodeJS.Timeout } | undefined;

  use(link: Link): Link {
    if (!link.dirty) {
      link.dirty = true;
      this.dirty.push(link);
    }
    return link;
  }

  /** Tracks an operation whose promise the caller does not get, so that `quiet` waits for it. */
  follow(operation: Promise<unknown>): void {
    // Operations that finish at once all return the same promise.
    if (operation === this.newest) return;
    this.newest = operation;
    (this.batch ??= new Batch(this.fail)).add(operation);
  }

  fence(): void {
    // Orders plain stores through `map` too. A processor that keeps loads in order does so for
    // stores.
    acquire();
    for (const link of this.dirty) link.fence();
    if (this.flushing.size === 0) return;
    for (const links of this.flushing) for (const link of links) if (!link.dirty) link.fence();
  }

  /**
   * Waits for every operation issued so far, or gives `undefined` if there is none. `report` throws
   * any failure.
   */
  drain(): Promise<unknown> | undefined {
    // Makes plain stores through `map` visible too.
    memoryBarrier();
    return this.drainLinks();
  }

  /**
   * The same, for a caller that next signals the other PEs. Plain stores then only have to stay ahead
   * of that signal, which costs nothing on x86-64.
   */
  drainBeforeSignal(): Promise<unknown> | undefined {
    acquire();
    return this.drainLinks();
  }

  private drainLinks(): Promise<unknown> | undefined {
    if (this.dirty.length === 0 && this.batch === undefined) return this.draining;
    const batch = this.batch ?? new Batch(this.fail);
    const links = this.dirty;
    for (const link of links) {
      link.dirty = false;
      batch.add(link.flush());
    }
    if (this.draining !== undefined) batch.add(this.draining);
    this.dirty = [];
    this.batch = this.newest = undefined;
    this.flushing.add(links);
    const draining = batch.idle().then(() => {
      this.flushing.delete(links);
      if (this.draining === draining) this.draining = undefined;
    });
    return (this.draining = draining);
  }

  /** Throws the first failure since the last report. */
  report(): void {
    const { failure } = this;
    if (failure === undefined) return;
    this.failure = undefined;
    clearTimeout(failure.warning);
    throw failure.error;
  }

  readonly fail = (error: unknown): void => {
    const warn = (): void =>
      process.emitWarning(
        `An operation has failed, and no quiet has come to report it: ${messageOf(error)}`,
        'HawserWarning',
      );
    this.failure ??= { error, warning: setTimeout(warn, WARN_AFTER_MS).unref() };
  };
}
