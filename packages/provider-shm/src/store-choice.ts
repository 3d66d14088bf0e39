/** Costs are compared after each run of this many bytes. */
export const RUN_BYTES = 2 << 20;
/** One run in this many uses the slower kind of store, since the answer changes as threads move. */
export const RUNS_PER_TRIAL = 64;
/**
 * Streaming must be this many times faster to win, since the reader then fetches the bytes from
 * memory.
 */
const MIN_GAIN = 1.5;

/**
 * Chooses between ordinary stores and streaming ones, by what each has lately cost.
 *
 * An ordinary store first takes its cache line back from the ring's reader. That is quick between
 * cores that share a cache, and several times slower than streaming between those that do not. A
 * virtual machine does not show which cores are which, so the only way to know is to time both.
 */
export class StoreChoice {
  /** Whether the next copy should stream. */
  streaming = false;
  /** The time for each byte, or 0 until that kind of store has been tried. */
  private ordinaryCost = 0;
  private streamingCost = 0;
  /**
   * Only the run's quickest copy counts, since any other may have been preempted or have faulted
   * pages in.
   */
  private leastCost = Infinity;
  private bytes = 0;
  private runs = 0;

  /** Records the time of a copy that used the kind of store that `streaming` asked for. */
  report(byteLength: number, time: number): void {
    this.leastCost = Math.min(this.leastCost, time / byteLength);
    this.bytes += byteLength;
    if (this.bytes >= RUN_BYTES) this.endRun();
  }

  private endRun(): void {
    if (this.streaming) this.streamingCost = this.leastCost;
    else this.ordinaryCost = this.leastCost;
    this.leastCost = Infinity;
    this.bytes = 0;
    this.runs = (this.runs + 1) % RUNS_PER_TRIAL;
    const streamingWins = this.streamingCost * MIN_GAIN < this.ordinaryCost;
    this.streaming = this.runs === 0 ? !streamingWins : streamingWins;
  }
}
