import { digits, type Result } from './table.js';

const LABELS = 430;
const WIDTH = 480;
const LINE = 20;
const TOP = 50;

type Charted = Pick<Result, 'name' | 'against' | 'compare' | 'ratio'>;

const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** A bar for each row's speed over its peer's, with its range. The axis is logarithmic. */
export function chart(results: readonly Charted[]): string {
  const rows = results.flatMap(({ name, against, compare, ratio }) => {
    if (!against || !ratio || compare === 'excess') return [];
    const speed = (value: number): number => (compare === 'time' ? 1 / value : value);
    const label = `${name.replace(`, ${against.name}`, '')} / ${against.name}`;
    const range = [speed(ratio.min), speed(ratio.max)] as const;
    return [{ label, median: speed(ratio.median), range }];
  });
  const powers = rows.flatMap(({ range }) => range).map(Math.log10);
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (speed: number): number =>
    Math.round(LABELS + (WIDTH * (Math.log10(speed) - low)) / (high - low));
  const height = TOP + LINE * rows.length + 10;

  const parts = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${LABELS + WIDTH + 70} ${height}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<text x="10" y="18" font-weight="bold">Hawser's speed over its peer's. Line: range of the rounds.</text>`,
  ];
  for (let power = low; power <= high; power++) {
    const speed = Number(`1e${power}`);
    parts.push(
      `<path d="M${x(speed)} ${TOP - 4}V${height}" stroke="${power ? '#ddd' : 'black'}"/>`,
    );
    parts.push(`<text x="${x(speed)}" y="${TOP - 10}" text-anchor="middle">${speed} ×</text>`);
  }
  for (const [index, { label, median, range }] of rows.entries()) {
    const y = TOP + LINE * index + LINE / 2;
    parts.push(
      `<text x="${LABELS - 10}" y="${y + 4}" text-anchor="end">${escape(label)}</text>`,
      `<path d="M${x(1)} ${y}H${x(median)}" stroke="${median < 1 ? '#e69f00' : '#56b4e9'}" stroke-width="13"/>`,
      `<path d="M${x(range[0])} ${y}H${x(range[1])}" stroke="black"/>`,
      `<text x="${LABELS + WIDTH + 60}" y="${y + 4}" text-anchor="end">${digits(median)} ×</text>`,
    );
  }
  return [...parts, '</svg>\n'].join('\n');
}
