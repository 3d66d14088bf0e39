import { show as showValue } from '@hawser/core';

const MAX_RUNS = 16;

/** Names an array by its type, which is what most errors here are about. */
export function show(value: unknown): string {
  return ArrayBuffer.isView(value) ? `a ${value.constructor.name}` : showValue(value);
}

/** For a call that must reject rather than throw, where an async function would be too slow. */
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
