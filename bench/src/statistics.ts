import type { Row, Target, Unit } from './row.js';

export interface Spread {
  readonly median: number;
  readonly min: number;
  readonly max: number;
  /** In the order of the rounds. */
  readonly samples: readonly number[];
}

export interface Summary {
  readonly hawser: Spread | undefined;
  readonly other: Spread | undefined;
  readonly ratio: Spread | undefined;
  /** Undefined if there is no target, or nothing to hold against it. */
  readonly met: boolean | undefined;
}

export function spreadOf(samples: readonly number[]): Spread | undefined {
  if (samples.length === 0) return undefined;
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
  return { median, min: sorted[0]!, max: sorted.at(-1)!, samples };
}

function meets(figure: number, { relation, value }: Target): boolean {
  if (relation === '>=') return figure >= value;
  return relation === '<=' ? figure <= value : figure < value;
}

const comparisons: Record<NonNullable<Row['compare']>, (ours: number, theirs: number) => number> = {
  speed: (ours, theirs) => theirs / ours,
  time: (ours, theirs) => ours / theirs,
  excess: (ours, theirs) => ours - theirs,
};

/** A ratio is taken within each round, since the machine's pace drifts from one to the next. */
function ratioOf(
  how: keyof typeof comparisons,
  ours: readonly number[],
  theirs: readonly number[],
): Spread | undefined {
  const compare = comparisons[how];
  return spreadOf(ours.slice(0, theirs.length).map((time, round) => compare(time, theirs[round]!)));
}

/** The same job on the baseline's packages. */
export interface Baseline {
  readonly figure: Spread | undefined;
  /** Our time over the baseline's. For heap, which is often 0, it is our bytes less the baseline's. */
  readonly ratio: Spread | undefined;
}

export function compareWithBaseline(
  unit: Unit,
  ours: readonly number[],
  theirs: readonly number[],
): Baseline {
  const ratio = ratioOf(unit === 'heap' ? 'excess' : 'time', ours, theirs);
  return { figure: spreadOf(theirs), ratio };
}

export function summarize(
  row: Pick<Row, 'against' | 'compare' | 'target'>,
  ours: readonly number[],
  theirs: readonly number[],
): Summary {
  const hawser = spreadOf(ours);
  const ratio = ratioOf(row.compare ?? 'speed', ours, theirs);
  const judged = row.against ? ratio : hawser;
  const met = judged && row.target && meets(judged.median, row.target);
  return { hawser, other: spreadOf(theirs), ratio, met };
}
