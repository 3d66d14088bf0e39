import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import { ignore } from '../errors.js';

/** A resolved promise, shared so that a call that finishes at once allocates none. */
export const DONE: Promise<void> = Promise.resolve();

const UNITS_BETWEEN_CHECKS = 256;
const LONGEST_HOLD_MS = 1;

/**
 * Keeps a run of operations that finish at once from starving the event loop. Their promises are
 * microtasks, so awaiting them alone would never let a timer fire.
 */
class Pacer {
  /** The loop has been held for too long, and `result` waits for its next turn. */
  overdue = false;
  /** What an operation that finished at once returns. */
  result = DONE;
  private budget = UNITS_BETWEEN_CHECKS;
  private watching = false;
  private since = 0;
  private release: () => void = ignore;

  /**
   * Counts one operation on this many bytes. It reads the clock only now and then, since that costs
   * more than a small put.
   */
  charge(byteLength: number): void {
    this.budget -= 1 + (byteLength >>> 9);
    if (this.budget < 0) this.check();
  }

  finish(byteLength: number): Promise<void> {
    this.charge(byteLength);
    return this.result;
  }

  finishWith<T>(value: T, byteLength: number): Promise<T> {
    this.charge(byteLength);
    return this.overdue ? this.later(value) : Promise.resolve(value);
  }

  /** For an operation that may have finished at once. */
  pace<T>(promise: Promise<T>): Promise<T> {
    this.charge(0);
    return this.overdue ? Promise.all([promise, this.result]).then(([value]) => value) : promise;
  }

  /** Reads the clock now. For a caller that has spent time which `charge` knows nothing of. */
  check(): void {
    this.budget = UNITS_BETWEEN_CHECKS;
    if (this.overdue) return;
    const now = performance.now();
    if (!this.watching) {
      this.watching = true;
      this.since = now;
      setImmediate(this.turned);
    } else if (now - this.since > LONGEST_HOLD_MS) {
      this.hold();
    }
  }

  // These two are separate methods, since a closure in their callers would allocate 40 bytes on
  // every call.
  private later<T>(value: T): Promise<T> {
    return this.result.then(() => value);
  }

  private hold(): void {
    this.overdue = true;
    this.result = new Promise((resolve) => (this.release = resolve));
  }

  private readonly turned = (): void => {
    this.watching = false;
    this.overdue = false;
    this.result = DONE;
    this.release();
  };
}

/** One for each event loop, whatever the number of contexts. */
export const pacer = new Pacer();
