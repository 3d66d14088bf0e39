import { clearTimeout, setTimeout } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import { HawserError } from '@hawser/core/provider';
import { ignore } from './sockets.js';

/**
 * Runs a step that makes a connection. Its signal aborts if one of the others does, if the time runs out
 * or if the step fails, and never after it has succeeded.
 */
export async function attempt<T>(
  others: readonly AbortSignal[],
  milliseconds: number,
  step: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const giveUp = (): void => {
    const reason: unknown = others.find((other) => other.aborted)?.reason;
    const message = `No connection was made within ${milliseconds} ms.`;
    controller.abort(reason ?? new HawserError('HAWSER_TIMEOUT', message));
  };
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
  });
  const timer = setTimeout(giveUp, milliseconds).unref();
  for (const other of others) other.addEventListener('abort', giveUp);
  if (others.some((other) => other.aborted)) giveUp();
  try {
    return await (signal.aborted ? aborted : Promise.race([step(signal), aborted]));
  } catch (error) {
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    for (const other of others) other.removeEventListener('abort', giveUp);
  }
}

/** Ends early if the signal aborts, and does not keep the process alive. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal, ref: false }).catch(ignore);
}
