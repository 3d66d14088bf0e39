// Between a GPU and the host, the kernel is fastest on an idle GPU, but waits for time slices
// beside a busy process. The copy engine does not wait, but slows down if that process keeps the
// GPU's memory busy. Then it is best to give each of them half. Only timing them shows which case
// holds.

const COPIERS = ['kernel', 'copy', 'both'] as const;
export type Copier = (typeof COPIERS)[number];

/** The engine in use is judged by the median of this many transfers. */
const SAMPLES = 5;
/** The kernel's first transfers include its set-up. */
const FIRST_TRIAL_AFTER = 3;
/** A trial is judged by the faster of this many transfers, since a change of engine slows the first. */
const TRIAL_TRANSFERS = 2;
/**
 * A slower engine is tried again only after the best has run for this many times the time that the
 * trial would lose.
 */
const RETRY_FACTOR = 200;

class Candidate {
  /** The time for each byte, or Infinity until it has been tried. */
  cost = Infinity;
  /** How many transfers the best engine has made since this one was last used. */
  waited = 0;
  private samples: number[] = [];
  private trial: number[] = [];

  served(cost: number): void {
    if (this.samples.push(cost) > SAMPLES) this.samples.shift();
    this.cost = this.samples.toSorted((a, b) => a - b)[(this.samples.length - 1) >> 1]!;
    this.waited = 0;
  }

  tried(cost: number): void {
    if (this.trial.push(cost) < TRIAL_TRANSFERS) return;
    // Its earlier samples are out of date.
    this.samples = [(this.cost = Math.min(...this.trial))];
    this.trial = [];
  }
}

/** Chooses the engine for transfers of one shape, by how long earlier ones took. */
export class EngineChoice {
  private readonly candidates = {
    kernel: new Candidate(),
    copy: new Candidate(),
    both: new Candidate(),
  };
  private best: Copier = 'kernel';
  /** The transfers of a trial that are yet to start. */
  private planned: Copier[] = [];

  pick(): Copier {
    if (this.planned.length === 0) {
      const due = COPIERS.find((copier) => copier !== this.best && this.isDue(copier));
      if (due === undefined) return this.best;
      this.candidates[due].waited = 0;
      this.planned = Array<Copier>(TRIAL_TRANSFERS).fill(due);
    }
    return this.planned.pop()!;
  }

  record(copier: Copier, bytes: number, time: number): void {
    const { candidates } = this;
    if (copier === this.best) {
      for (const each of COPIERS) candidates[each].waited++;
      candidates[copier].served(time / bytes);
    } else {
      candidates[copier].tried(time / bytes);
    }
    for (const each of COPIERS)
      if (candidates[each].cost < candidates[this.best].cost) this.best = each;
  }

  private isDue(copier: Copier): boolean {
    const { candidates } = this;
    const { cost, waited } = candidates[copier];
    const best = candidates[this.best].cost;
    // Using both takes at least as long as the copy engine needs for its half.
    if (copier === 'both' && candidates.copy.cost / 2 >= best) return false;
    if (cost === Infinity) return waited >= FIRST_TRIAL_AFTER;
    return waited >= TRIAL_TRANSFERS * (SAMPLES + RETRY_FACTOR * (cost / best - 1));
  }
}
