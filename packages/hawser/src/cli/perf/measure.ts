import { performance } from 'node:perf_hooks';
import type { Peer } from '@hawser/core';
import type { Trial } from './trials.js';

const MIN_COUNT = 3;
const MAX_SAMPLES = 1 << 20;

/** In microseconds. */
export interface Latency {
  readonly median: number;
  readonly p99: number;
  readonly samples: number;
}

/** Warms up with ever longer runs, and gives the number of operations that would take `timeMs`. */
async function countFor(timeMs: number, run: (count: number) => Promise<unknown>): Promise<number> {
  // The first operation is slow, since it faults pages in, so it is not timed.
  await run(1);
  for (let count = 1, spent = 0; ; count *= 2) {
    const start = performance.now();
    await run(count);
    const took = performance.now() - start;
    spent += took;
    if (spent >= timeMs) return Math.max(MIN_COUNT, Math.ceil((count * timeMs) / took));
  }
}

/** By the nearest-rank method. */
const percentile = (sorted: Float64Array, share: number): number =>
  sorted[Math.ceil(share * sorted.length) - 1]!;

export async function measureLatency(trial: Trial, timeMs: number): Promise<Latency> {
  const time = async (samples: Float64Array): Promise<Float64Array> => {
    let last = performance.now();
    for (let i = 0; i < samples.length; i++) {
      await trial.complete();
      const now = performance.now();
      samples[i] = now - last;
      last = now;
    }
    return samples;
  };
  const run = (count: number) =>
    Promise.all([trial.expect?.(count, true), time(new Float64Array(count))]);
  const count = Math.min(await countFor(timeMs, run), MAX_SAMPLES);
  await trial.renew();
  const sorted = (await run(count))[1].sort();
  await trial.verify(true);
  const scale = 1000 / (trial.trips ?? 1);
  const [median, p99] = [percentile(sorted, 0.5) * scale, percentile(sorted, 0.99) * scale];
  return { median, p99, samples: count };
}

/** Operations a second, timed until the last has arrived. */
export async function measureRate(
  trial: Trial,
  peer: Peer,
  window: number,
  timeMs: number,
): Promise<number> {
  const run = async (count: number): Promise<void> => {
    let left = count;
    const lane = async (): Promise<void> => {
      while (left-- > 0) await trial.issue();
    };
    const arrival = trial.expect?.(count, false);
    await Promise.all([arrival, ...Array.from({ length: Math.min(window, count) }, lane)]);
    await peer.flush();
  };
  const count = await countFor(timeMs, run);
  await trial.renew();
  const start = performance.now();
  await run(count);
  const seconds = (performance.now() - start) / 1000;
  await trial.verify(false);
  return count / seconds;
}
