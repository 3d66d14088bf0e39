/** Spins less often after spins that found no work. Each miss in a row doubles the number skipped. */
export class Backoff {
  private pause = 0;
  private left = 0;

  constructor(private readonly maxPause = 4096) {}

  /** Whether to spin this time. */
  due(): boolean {
    return --this.left < 0;
  }

  report(hit: boolean): void {
    this.left = this.pause = hit ? 0 : Math.min(2 * this.pause + 1, this.maxPause);
  }
}
