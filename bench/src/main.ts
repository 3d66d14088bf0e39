// Measures Hawser and its peers turn about, and holds each ratio against its target.
import { writeFileSync } from 'node:fs';
import { constants, cpus } from 'node:os';
import { whySkipped } from './availability.js';
import { seriesOn } from './baseline.js';
import { chart } from './chart.js';
import { type Pinning, placements } from './cpus.js';
import { HELP, type Options, readOptions } from './options.js';
import type { Contender, Row } from './row.js';
import { type Rig, Series } from './series.js';
import { compareWithBaseline, summarize } from './statistics.js';
import { type Result, showFigure, showResults } from './table.js';
import { findOrInstallUcx, HOW_TO_GET_UCX } from './ucx/locate.js';

interface Contest {
  readonly row: Row;
  readonly ours: Series;
  readonly theirs: Series | undefined;
  readonly baseline: Series | undefined;
}

/** In the order of their turns: Hawser runs next to each that it is compared with. */
const seriesOf = ({ baseline, ours, theirs }: Contest): Series[] =>
  [baseline, ours, theirs].filter((each) => each !== undefined);

function contestOf(
  row: Row,
  rigFor: (pinning: Pinning) => Rig,
  BaselineSeries: typeof Series | undefined,
): Contest {
  const { job, against } = row;
  const hawser: Contender = { name: 'Hawser', job };
  const rig = rigFor(row.pinning);
  const why = (contender: Contender) => whySkipped(contender, rig.ucx, rig.timeoutMs);
  const skipped = why(hawser);
  return {
    row,
    ours: new Series(hawser, rig, skipped),
    theirs:
      against &&
      new Series(against, rigFor(against.pinning ?? row.pinning), skipped ?? why(against)),
    baseline: BaselineSeries && new BaselineSeries({ name: 'Baseline', job }, rig, skipped),
  };
}

function resultOf(contest: Contest): Result {
  const { row, ours, theirs, baseline } = contest;
  const failures = [
    ours.failure,
    theirs?.failure,
    baseline?.failure && `baseline: ${baseline.failure}`,
  ];
  return {
    ...row,
    ...summarize(row, ours.figures, theirs?.figures ?? []),
    baseline: baseline && compareWithBaseline(row.unit, ours.figures, baseline.figures),
    ucxFlags: theirs?.ucxFlags,
    skipped: [...new Set(seriesOf(contest).flatMap(({ skipped }) => skipped ?? []))],
    failed: failures.filter((failure) => failure !== undefined),
  };
}

async function run(options: Options): Promise<void> {
  const { rows, rounds, baseline, timeoutMs, json, svg } = options;
  const needsUcx = rows.some(({ against }) => against && 'ucx' in against);
  const ucx = options.ucx ?? (needsUcx ? findOrInstallUcx() : undefined);
  if (needsUcx && ucx === undefined) console.error(HOW_TO_GET_UCX);
  const pinning = placements();
  const rigFor = (name: Pinning): Rig => ({ placement: pinning[name], ucx, timeoutMs });
  const BaselineSeries = baseline === undefined ? undefined : await seriesOn(baseline);
  const contests = rows.map((row) => contestOf(row, rigFor, BaselineSeries));

  for (let round = 1; round <= rounds; round++) {
    for (const contest of contests) {
      const { row } = contest;
      const series = seriesOf(contest);
      if (series.every(({ skipped, failure }) => skipped ?? failure)) continue;
      console.error(`Round ${round} of ${rounds}: ${row.name}`);
      // No contender always runs in another's wake.
      for (const each of round % 2 === 1 ? series : series.toReversed()) {
        const figure = await each.runRound();
        if (figure === undefined) continue;
        console.error(`  ${each.contender.name} ${showFigure(figure, row.unit)}`);
      }
    }
  }

  const results = contests.map(resultOf);
  const machine = { cpu: cpus()[0]?.model ?? 'unknown CPU', node: process.version };
  if (results.some(({ failed }) => failed.length > 0)) process.exitCode = 1;
  if (svg !== undefined) writeFileSync(svg, chart(results));
  if (json) {
    console.log(JSON.stringify({ ...machine, rounds, baseline, pinning, results }, null, 2));
    return;
  }
  console.log(`${machine.cpu}, Node ${machine.node}. Rounds: ${rounds}; figures are medians.`);
  if (baseline !== undefined) console.log(`The baseline is ${baseline}.`);
  console.log(
    'The contenders of a row are pinned alike, with taskset, unless their names say otherwise:',
  );
  for (const [name, { sender, receiver }] of Object.entries(pinning)) {
    const how = sender && receiver && `sender on CPU ${sender}, receiver on ${receiver}`;
    console.log(`- ${name}: ${how ?? 'not pinned, as taskset does not work here'}`);
  }
  console.log(`\n${showResults(results)}`);
}

// An orderly exit takes the children with it.
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

let options: Options;
try {
  options = readOptions(process.argv.slice(2));
} catch (error) {
  console.error((error as Error).message);
  process.exit(2);
}
if (options.help) console.log(HELP);
else await run(options);
