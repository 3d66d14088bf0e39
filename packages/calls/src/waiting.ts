import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, type WaitOptions } from '@hawser/core';
import { invalid } from './errors.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

// One listener for each signal, since Node warns at the eleventh.
const followers = new WeakMap<AbortSignal, Set<() => void>>();

function followersOf(signal: AbortSignal): Set<() => void> {
  const known = followers.get(signal);
  if (known !== undefined) return known;
  const created = new Set<() => void>();
  followers.set(signal, created);
  signal.addEventListener('abort', () => created.forEach((follower) => follower()));
  return created;
}

function aborted({ reason }: AbortSignal): HawserError {
  return new HawserError('HAWSER_ABORTED', 'The call was aborted.', { cause: reason });
}

export function checkWaitOptions(options: unknown): void {
  if (Object(options) !== options) throw invalid('Options must be an object.');
  const { signal, timeout } = options as Record<string, unknown>;
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout >= 0)) {
    throw invalid('timeout must be a number of milliseconds, 0 or more.');
  }
  if (signal === undefined) return;
  if (!(signal instanceof AbortSignal)) throw invalid('signal must be an AbortSignal.');
  if (signal.aborted) throw aborted(signal);
}

/** Calls `giveUp` on an abort or a timeout. Gives the function that stops watching. */
export function watch(
  { signal, timeout = Infinity }: WaitOptions,
  giveUp: (error: HawserError) => void,
): () => void {
  const onAbort = (): void => giveUp(aborted(signal!));
  const onTimeout = (): void =>
    giveUp(new HawserError('HAWSER_TIMEOUT', `The call did not finish within ${timeout} ms.`));
  const followed = signal && followersOf(signal).add(onAbort);
  const timer = timeout <= LONGEST_TIMER_MS ? setTimeout(onTimeout, timeout) : undefined;
  return () => {
    followed?.delete(onAbort);
    clearTimeout(timer);
  };
}
