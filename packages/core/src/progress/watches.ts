import { clearTimeout, setTimeout } from 'node:timers';
import type { Poller } from '../provider/progress.js';
import type { Board } from './board.js';
import type { Engine } from './engine.js';
import { Signal } from './waiting.js';

const LONGEST_NAP_MS = 100;

/**
 * Waits for memory to change. A put wakes the waiter. A plain store or a GPU kernel cannot, so a
 * timer with backoff also checks.
 */
export class Watches implements Poller {
  private readonly conditions = new Set<() => boolean>();
  private readonly written = new Signal();
  private sleepers = 0;
  private timer: NodeJS.Timeout | undefined = undefined;
  private napMs = 1;
  private keepsAlive = true;

  constructor(
    private readonly engine: Engine,
    private readonly board: Board,
  ) {
    engine.add(this);
  }

  get waiting(): number {
    return this.conditions.size + this.sleepers;
  }

  /** Polls the condition until it holds, or until the returned function is called. */
  until(condition: () => boolean): () => void {
    this.conditions.add(condition);
    this.engine.expect();
    return () => {
      this.conditions.delete(condition);
      this.rest();
    };
  }

  /** For memory too slow to poll: looks again after each write that may have changed it. */
  async afterEachWrite<T>(look: (written: Promise<void>) => Promise<T | undefined>): Promise<T> {
    this.sleepers++;
    try {
      for (;;) {
        this.listen();
        this.board.publish();
        const result = await look(this.written.next());
        if (result !== undefined) return result;
      }
    } finally {
      this.sleepers--;
      this.rest();
    }
  }

  /** Memory may have changed. */
  touch(): void {
    this.written.raise();
    this.poll();
  }

  poll(): boolean {
    if (this.conditions.size === 0) return false;
    let met = false;
    for (const condition of this.conditions) {
      if (!condition()) continue;
      this.conditions.delete(condition);
      met = true;
    }
    if (met) this.rest();
    return met;
  }

  sleep(): void {
    if (this.conditions.size > 0) this.listen();
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    if (wanted) this.timer?.ref();
    else this.timer?.unref();
  }

  private listen(): void {
    this.board.setWatching(true);
    this.nap();
  }

  private nap(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.napMs = Math.min(this.napMs * 2, LONGEST_NAP_MS);
      this.nap();
      this.touch();
    }, this.napMs);
    if (!this.keepsAlive) this.timer.unref();
  }

  private rest(): void {
    if (this.conditions.size > 0 || this.sleepers > 0) return;
    this.board.setWatching(false);
    clearTimeout(this.timer);
    this.timer = undefined;
    this.napMs = 1;
  }
}
