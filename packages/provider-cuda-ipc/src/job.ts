import type { Handle } from '@hawser/native';
import type { Cursor } from './rows.js';

/**
 * The outcome of one transfer, or of several that share a launch. It makes a promise only if a
 * caller must wait.
 */
export class Completion {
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
  /** Set from when the job is queued until it ends. */
  completion: Completion | undefined = undefined;

  constructor(
    readonly target: Handle<'memory'>,
    readonly source: Handle<'memory'>,
    readonly cursor: Cursor,
    /** The kernel that copies it, or `undefined` for the copy engine. */
    readonly kernel: Handle<'kernel'> | undefined,
    /** Whether the target is the queue's GPU's own memory. */
    readonly resident: boolean,
    /** Releases the lease of a peer's mapping. It is called once the GPU has finished. */
    private readonly release: (() => void) | undefined,
  ) {}

  end(error?: Error): void {
    const { completion } = this;
    if (completion === undefined) return;
    this.completion = undefined;
    this.release?.();
    completion.end(error);
  }
}
