import type { Row, Unit } from './row.js';
import type { Baseline, Spread, Summary } from './statistics.js';

export interface Result extends Row, Summary {
  readonly baseline: Baseline | undefined;
  readonly ucxFlags: string | undefined;
  readonly skipped: readonly string[];
  readonly failed: readonly string[];
}

export const digits = (value: number): string =>
  value >= 100 ? value.toFixed(0) : value === 0 ? '0' : value.toPrecision(3);

export function showFigure(figure: number, unit: Unit): string {
  if (unit === 'heap') return `${digits(figure)} B`;
  if (unit === 'rate') return `${digits(1e-6 / figure)} M/s`;
  if (unit !== 'time') return `${digits(unit.bandwidthOf / figure / 1e9)} GB/s`;
  if (figure < 1e-6) return `${digits(figure * 1e9)} ns`;
  return figure < 1e-3 ? `${digits(figure * 1e6)} µs` : `${digits(figure * 1e3)} ms`;
}

function range(spread: Spread | undefined, show: (value: number) => string): string {
  return spread ? `${show(spread.min)} to ${show(spread.max)}` : '';
}

/** Samples are times, so the longest of them is the lowest speed. */
function ownRange({ hawser, unit }: Result): string {
  const isSpeed = unit !== 'time' && unit !== 'heap';
  const spread = hawser && isSpeed ? { ...hawser, min: hawser.max, max: hawser.min } : hawser;
  return range(spread, (value) => showFigure(value, unit));
}

function baselineCells({ baseline, unit }: Result): string[] {
  if (baseline === undefined) return [];
  const { figure, ratio } = baseline;
  const bytes = (value: number): string => showFigure(value, unit);
  const [show, suffix] = unit === 'heap' ? [bytes, 'more'] : [digits, '× time'];
  return [
    figure ? showFigure(figure.median, unit) : '',
    ratio ? `${show(ratio.median)} ${suffix}` : '',
    range(ratio, show),
  ];
}

function cells(result: Result): string[] {
  const { name, unit, against, target, hawser, other, ratio, met, skipped, failed } = result;
  const figure = (value: number) => showFigure(value, unit);
  const isRatio = against !== undefined && result.compare !== 'excess';
  const verdict =
    met === undefined ? (skipped.length > 0 ? 'skipped' : '') : met ? 'met' : 'MISSED';
  return [
    name,
    result.pinning,
    hawser ? figure(hawser.median) : '',
    against && other ? `${against.name} ${figure(other.median)}` : '',
    ratio
      ? isRatio
        ? `${digits(ratio.median)} × ${result.compare ?? 'speed'}`
        : `${figure(ratio.median)} more`
      : '',
    against ? range(ratio, isRatio ? digits : figure) : ownRange(result),
    target ? `${target.relation} ${isRatio ? `${target.value} ×` : figure(target.value)}` : '',
    failed.length > 0 ? 'FAILED' : verdict,
    ...baselineCells(result),
  ];
}

/** A Markdown table of medians, then UCX's flags and the reason for each gap. */
export function showResults(results: readonly Result[]): string {
  const heading = ['Work', 'Pinning', 'Hawser', 'Against', 'Ratio', 'Range', 'Target', 'Result'];
  if (results.some(({ baseline }) => baseline)) heading.push('Baseline', 'Ratio to it', 'Range');
  const body = results.map(cells);
  const widths = heading.map((title, i) =>
    Math.max(title.length, ...body.map((line) => line[i]!.length)),
  );
  const table = [heading, widths.map((width) => '-'.repeat(width)), ...body].map(
    (line) => `| ${line.map((cell, i) => cell.padEnd(widths[i]!)).join(' | ')} |`,
  );
  const flags = results.flatMap(({ name, ucxFlags }) =>
    ucxFlags ? [`- ${name}: ucx_perftest ${ucxFlags}`] : [],
  );
  const skips = new Set(
    results.flatMap(({ skipped }) => skipped.map((why) => `- Skipped: ${why}`)),
  );
  const failures = results.flatMap(({ name, failed }) =>
    failed.map((why) => `- Failed: ${name}: ${why}`),
  );
  return [...table, '', ...flags, ...skips, ...failures].join('\n').trimEnd();
}
