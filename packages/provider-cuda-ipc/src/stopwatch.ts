import { performance } from 'node:perf_hooks';
import type { Plan } from '@hawser/core/provider';
import { type Copier, EngineChoice } from './engine-choice.js';
import { bytesOf } from './rows.js';

const NOW = Promise.resolve();

/**
 * The transfers that start before the next microtask. They use one engine, and are timed together.
 */
interface Lap {
  readonly choice: EngineChoice;
  readonly copier: Copier;
  readonly start: number;
  bytes: number;
  running: number;
}

/**
 * Groups transfers that behave alike: piece sizes within a factor of two, and totals within a
 * factor of four.
 */
function shapeOf(plans: readonly Plan[], bytes: number): number {
  const pieces = plans.reduce((sum, { count }) => sum + count, 0);
  return 64 * Math.floor(Math.log2(bytes / pieces)) + Math.floor(Math.log2(bytes) / 2);
}

/** Times the transfers in one direction between a GPU and the host, and gives each the fastest engine. */
export class Stopwatch {
  private readonly choices = new Map<number, EngineChoice>();
  private open: Lap | undefined;
  private lastEnd = 0;

  time(
    plans: readonly Plan[],
    start: (copier: Copier) => 'done' | Promise<void>,
  ): 'done' | Promise<void> {
    const bytes = bytesOf(plans);
    const lap = (this.open ??= this.begin(shapeOf(plans, bytes)));
    const outcome = start(lap.copier);
    if (outcome === 'done') return outcome;
    lap.bytes += bytes;
    lap.running++;
    // A lap with a failure never ends, and so is not recorded.
    outcome.then(
      () => this.end(lap),
      () => undefined,
    );
    return outcome;
  }

  private begin(shape: number): Lap {
    const choice = this.choices.get(shape) ?? new EngineChoice();
    this.choices.set(shape, choice);
    void NOW.then(() => (this.open = undefined));
    return { choice, copier: choice.pick(), start: performance.now(), bytes: 0, running: 0 };
  }

  private end(lap: Lap): void {
    if (--lap.running > 0) return;
    const now = performance.now();
    // Time spent queued behind earlier laps does not count.
    lap.choice.record(lap.copier, lap.bytes, now - Math.max(lap.start, this.lastEnd));
    this.lastEnd = now;
  }
}
