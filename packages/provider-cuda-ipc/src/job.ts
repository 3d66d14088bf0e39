import type { Handle } from '@hawser/native';
import type { Cursor } from './rows.js';

/** How a transfer ends. It gets a promise only if somebody has to wait for it. */
export class Ending {
  private over = false;
  private error: Error | undefined;
  private waiter: { resolve(): void; reject(error: Error): void } | undefined;

  end(error?: Error): void {
    if (this.over) return;
    this.over = true;
    this.error = error;
    if (error === undefined) this.waiter?.resolve();
    else this.waiter?.reject(error);
  }

  /** To be asked once. */
  outcome(): 'done' | Promise<void> {
    if (this.over) return this.error === undefined ? 'done' : Promise.reject(this.error);
    return new Promise((resolve, reject) => (this.waiter = { resolve, reject }));
  }
}

/** One transfer on a queue. */
export class Job extends Ending {
  constructor(
    readonly target: Handle<'memory'>,
    readonly source: Handle<'memory'>,
    readonly cursor: Cursor,
    /** Without one, the copy engine does it. */
    readonly kernel: Handle<'kernel'> | undefined,
    /** Whether the target is the queue's GPU's own memory. */
    readonly resident: boolean,
  ) {
    super();
  }
}
