const LONGEST_SPIN = 1024;
const SHORTEST_SPIN = 4;
/** Every so many waits try the longest spin again. */
const PROBE_EVERY = 32;
const WAITS_BETWEEN_LOOKS = 64;
const LONGEST_HOLD_MS = 1;

/**
 * Decides how long a wait polls before it goes to core, whose own wait costs more than a put takes
 * to cross between cores. Polling is in vain if the writer needs this core or this event loop, so
 * each miss halves it.
 */
export class Spinner {
  private polls = LONGEST_SPIN;
  private misses = 0;
  private hits = 0;
  private heldSince: number | undefined;

  get budget(): number {
    return this.misses % PROBE_EVERY === 0 ? LONGEST_SPIN : this.polls;
  }

  missed(): void {
    this.misses++;
    this.polls = Math.max(SHORTEST_SPIN, this.polls >> 1);
  }

  /** Waits that end at once are microtasks, which alone would never let a timer fire. */
  hit<T>(value: T, polls: number): Promise<T> {
    if (polls > 0) this.polls = LONGEST_SPIN;
    if (++this.hits % WAITS_BETWEEN_LOOKS !== 0 || !this.overdue()) return Promise.resolve(value);
    return new Promise((resolve) => setImmediate(resolve, value));
  }

  private overdue(): boolean {
    const now = performance.now();
    if (this.heldSince !== undefined) return now - this.heldSince > LONGEST_HOLD_MS;
    this.heldSince = now;
    setImmediate(() => (this.heldSince = undefined));
    return false;
  }
}
