import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, type WaitOptions } from '@hawser/core';
import { invalid } from './errors.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function checkOptions(options: unknown): void {
  if (options === undefined) return;
  if (typeof options !== 'object' || options === null) throw invalid('Options must be an object.');
  const { signal, timeout } = options as Record<string, unknown>;
  const timed = timeout === undefined || (typeof timeout === 'number' && timeout >= 0);
  if (!timed) throw invalid('timeout must be a number of milliseconds, 0 or more.');
  if (signal instanceof AbortSignal || signal === undefined) return;
  throw invalid('signal must be an AbortSignal.');
}

/**
 * Holds a call of several steps to one timeout and signal. The body gets a signal that stands for
 * both, and that also ends whatever the body leaves waiting.
 */
export async function limited<T>(
  what: string,
  options: WaitOptions | undefined,
  body: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  checkOptions(options);
  const { signal: given, timeout = Infinity } = options ?? {};
  const ending = new AbortController();
  const abort = (): void =>
    ending.abort(
      new HawserError('HAWSER_ABORTED', `The ${what} was aborted.`, { cause: given?.reason }),
    );
  const expire = (): void =>
    ending.abort(
      new HawserError('HAWSER_TIMEOUT', `The ${what} did not finish within ${timeout} ms.`),
    );
  const timer = timeout <= LONGEST_TIMER_MS ? setTimeout(expire, timeout) : undefined;
  if (given?.aborted) abort();
  given?.addEventListener('abort', abort);
  try {
    ending.signal.throwIfAborted();
    return await body(ending.signal);
  } catch (error) {
    throw ending.signal.aborted ? ending.signal.reason : error;
  } finally {
    clearTimeout(timer);
    given?.removeEventListener('abort', abort);
    // With a reason, it need not build a DOMException.
    ending.abort(what);
  }
}

/** Gives up on work that does no harm by going on. */
export function orAbort<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject);
  });
}

/** Runs a task for each item, so many at a time. */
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
