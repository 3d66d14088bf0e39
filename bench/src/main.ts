// Measures Hawser and its peers turn about, and holds each ratio against its target.
import { writeFileSync } from 'node:fs';
import { constants, cpus } from 'node:os';
import { whySkipped } from './availability.js';
import { chart } from './chart.js';
import { placements } from './cpus.js';
import { HELP, type Options, readOptions } from './options.js';
import type { Contender, Row } from './row.js';
import { type Rig, Series } from './series.js';
import { summarize } from './statistics.js';
import { type Result, showFigure, showResults } from './table.js';
import { findOrInstallUcx, HOW_TO_GET_UCX } from './ucx/locate.js';

interface Contest {
  readonly row: Row;
  /** Hawser's first. */
  readonly series: readonly Series[];
}

function contestOf(row: Row, rig: Rig): Contest {
  const hawser: Contender = { name: 'Hawser', job: row.job };
  const why = (contender: Contender) => whySkipped(contender, rig.ucx, rig.timeoutMs);
  const contenders = row.against ? [hawser, row.against] : [hawser];
  return { row, series: contenders.map((each) => new Series(each, rig, why(hawser) ?? why(each))) };
}

function resultOf({ row, series }: Contest): Result {
  const [ours, theirs] = series;
  return {
    ...row,
    ...summarize(row, ours?.figures ?? [], theirs?.figures ?? []),
    ucxFlags: theirs?.ucxFlags,
    skipped: [...new Set(series.flatMap(({ skipped }) => skipped ?? []))],
    failed: series.flatMap(({ failure }) => failure ?? []),
  };
}

async function run({ rows, rounds, timeoutMs, json, svg, ucx: given }: Options): Promise<void> {
  const needsUcx = rows.some(({ against }) => against && 'ucx' in against);
  const ucx = given ?? (needsUcx ? findOrInstallUcx() : undefined);
  if (needsUcx && ucx === undefined) console.error(HOW_TO_GET_UCX);
  const pinning = placements();
  const contests = rows.map((row) =>
    contestOf(row, { placement: pinning[row.pinning], ucx, timeoutMs }),
  );

  for (let round = 1; round <= rounds; round++) {
    for (const { row, series } of contests) {
      if (series.every(({ skipped, failure }) => skipped ?? failure)) continue;
      console.error(`Round ${round} of ${rounds}: ${row.name}`);
      // Neither contender always runs in the other's wake.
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
    console.log(JSON.stringify({ ...machine, rounds, pinning, results }, null, 2));
    return;
  }
  console.log(`${machine.cpu}, Node ${machine.node}. Rounds: ${rounds}; figures are medians.`);
  console.log('Both contenders of a row are pinned alike, with taskset:');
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
