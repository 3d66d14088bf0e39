import { Cancellation, type WaitOptions } from '@hawser/core';

/**
 * Applies one timeout and signal to a call of several steps. The body gets a signal that aborts for
 * either. It also aborts when the body ends, to cancel whatever the body left waiting.
 */
export async function limited<T>(
  what: string,
  options: WaitOptions | undefined,
  body: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const cancellation = new Cancellation(what, options);
  const ending = new AbortController();
  cancellation.onCancel((error) => ending.abort(error));
  try {
    cancellation.check();
    return await body(ending.signal);
  } catch (error) {
    throw cancellation.error ?? error;
  } finally {
    cancellation.dispose();
    // Giving a reason spares Node the cost of building a DOMException.
    ending.abort(what);
  }
}

/** Rejects when the signal aborts. The work goes on, so it must be harmless to abandon. */
export function orAbort<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject);
  });
}

/** Runs a task for each item, at most `atOnce` at a time. */
export async function eachBounded<T>(
  items: readonly T[],
  atOnce: number,
  task: (item: T) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < items.length) await task(items[next++]!);
  };
  await Promise.all(Array.from({ length: Math.min(atOnce, items.length) }, work));
}

/** Blocks the thread, for a process that is exiting and so has no timers. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, ms));
}
