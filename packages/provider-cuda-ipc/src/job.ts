import type { Handle } from '@hawser/native';
import type { Cursor } from './rows.js';

/** How one transfer ends, or several that share a launch. It gets a promise only if somebody must wait. */
export class Ending {
  private left = 0;
  private error: Error | undefined;
  private promise: Promise<void> | undefined;
  private waiter: { resolve(): void; reject(error: Error): void } | undefined;

  /** Counts one more transfer, which must call `end` once. */
  join(): this {
    this.left++;
    return this;
  }

  end(error?: Error): void {
    this.error ??= error;
    if (--this.left > 0) return;
    if (this.error === undefined) this.waiter?.resolve();
    else this.waiter?.reject(this.error);
  }

  outcome(): 'done' | Promise<void> {
    if (this.promise !== undefined) return this.promise;
    if (this.left === 0) return this.error === undefined ? 'done' : Promise.reject(this.error);
    return (this.promise = new Promise((resolve, reject) => (this.waiter = { resolve, reject })));
  }
}

/** One transfer on a queue. */
export class Job {
  /** Set as it is queued, and until it ends. */
  ending: Ending | undefined = undefined;

  constructor(
    readonly target: Handle<'memory'>,
    readonly source: Handle<'memory'>,
    readonly cursor: Cursor,
    /** Without one, the copy engine does it. */
    readonly kernel: Handle<'kernel'> | undefined,
    /** Whether the target is the queue's GPU's own memory. */
    readonly resident: boolean,
    /** Lets go of a peer's mapping, once the GPU has. */
    private readonly release: (() => void) | undefined,
  ) {}

  end(error?: Error): void {
    const { ending } = this;
    if (ending === undefined) return;
    this.ending = undefined;
    this.release?.();
    ending.end(error);
  }
}
