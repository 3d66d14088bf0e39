import { clearInterval, setInterval } from 'node:timers';
import { HawserError, type Poller, type Progress } from '@hawser/core/provider';
import { type CudaAddon, cudaAddon, type Handle } from '@hawser/native';
import { driver, fromDriver } from './driver.js';

/** The most events to query in one poll. The driver takes about a microsecond for each. */
const ASKED_AT_ONCE = 64;

interface Wait {
  readonly mark: Handle<'mark'>;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Waits for callers' streams and events. They may take any time, so it polls rather than block a
 * thread.
 */
export class Marks implements Poller {
  /** In the order in which to poll them. One that is not ready goes to the back. */
  private readonly waits = new Set<Wait>();
  private stopPolling: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly progress: Progress,
    private readonly spin: number,
  ) {}

  wait(what: string, make: (native: CudaAddon) => Handle<'mark'> | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const mark = driver(`wait for that ${what}`, make, 'HAWSER_INVALID_ARGUMENT');
      if (mark === undefined) return resolve();
      this.waits.add({ mark, resolve, reject });
      this.stopPolling ??= this.progress.add(this);
      this.progress.stir(this.spin);
    });
  }

  poll(): boolean {
    const before = this.waits.size;
    let left = Math.min(before, ASKED_AT_ONCE);
    for (const wait of this.waits) {
      if (left-- === 0) break;
      this.waits.delete(wait);
      try {
        if (cudaAddon().cudaHappened(wait.mark)) this.end(wait);
        else this.waits.add(wait);
      } catch (error) {
        this.end(wait, fromDriver(error, "wait for the caller's work on the GPU"));
      }
    }
    if (this.waits.size === 0) this.rest();
    return this.waits.size < before;
  }

  sleep(): void {
    if (this.waits.size > 0) this.timer ??= setInterval(() => this.poll(), 1);
  }

  close(): void {
    const error = new HawserError('HAWSER_CLOSED', 'The context was closed during the wait.');
    for (const wait of this.waits) this.end(wait, error);
    this.waits.clear();
    this.rest();
  }

  private end(wait: Wait, error?: HawserError): void {
    cudaAddon().release(wait.mark);
    if (error === undefined) wait.resolve();
    else wait.reject(error);
  }

  private rest(): void {
    clearInterval(this.timer);
    this.stopPolling?.();
    this.timer = this.stopPolling = undefined;
  }
}
