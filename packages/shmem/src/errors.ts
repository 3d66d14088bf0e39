import { inspect } from 'node:util';
import { HawserError } from '@hawser/core';

const MAX_RUNS = 16;

export const DONE: Promise<void> = Promise.resolve();

export function ignore(): void {
  // For outcomes that are reported elsewhere.
}

export function show(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `a ${value.constructor.name}`;
  return inspect(value, {
    depth: 0,
    maxArrayLength: 4,
    maxStringLength: 40,
    breakLength: Infinity,
  });
}

export function invalid(message: string): HawserError {
  return new HawserError('HAWSER_INVALID_ARGUMENT', message);
}

export function outOfRange(message: string): HawserError {
  return new HawserError('HAWSER_OUT_OF_RANGE', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a call that rejects rather than throws, and is too hot to be an async function. */
export function rejected(error: unknown): Promise<never> {
  return Promise.reject(error as Error);
}

/** As in "PE 3", or "PEs 0-2, 5". The ranks are in order. */
export function namePes(ranks: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const rank of ranks) {
    const last = runs.at(-1);
    if (last?.[1] === rank - 1) last[1] = rank;
    else runs.push([rank, rank]);
  }
  const named = runs.slice(0, MAX_RUNS).map(([from, to]) => (from === to ? from : `${from}-${to}`));
  const rest = runs.length > MAX_RUNS ? ` and more, ${ranks.length} in all` : '';
  return `${ranks.length === 1 ? 'PE' : 'PEs'} ${named.join(', ')}${rest}`;
}

export function warnOfStall(message: string): void {
  process.emitWarning(message, { type: 'HawserWarning', code: 'HAWSER_TIMEOUT' });
}
