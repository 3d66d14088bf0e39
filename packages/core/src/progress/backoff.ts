const MAX_PAUSE = 4096;

/** Rations a spin that may be in vain: each miss in a row doubles the chances that are let pass. */
export class Backoff {
  private pause = 0;
  private left = 0;

  /** Whether to take this chance. */
  due(): boolean {
    return --this.left < 0;
  }

  report(hit: boolean): void {
    this.left = this.pause = hit ? 0 : Math.min(2 * this.pause + 1, MAX_PAUSE);
  }
}
