import { byteCount } from '../text.js';
import type { Result } from './report.js';

const WIDTH = 360;
const HEIGHT = 260;
const MARGIN = 70;
const MAX_SIZE_LABELS = 6;
/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = {
  put: '#0072b2',
  get: '#e69f00',
  send: '#009e73',
  atomic: '#cc79a7',
  pages: '#d55e00',
};

/** Maps the logarithms from `low` to `high` onto 0 to 1. */
const logScale = (low: number, high: number) => (value: number) =>
  low === high ? 0.5 : Math.log(value / low) / Math.log(high / low);

const text = (x: number, y: number, content: string, attributes: string): string =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${attributes}>${content}</text>`;

function panel(
  results: readonly Result[],
  title: string,
  of: (result: Result) => number,
): string[] {
  const sizes = [...new Set(results.map(({ size }) => size))].sort((a, b) => a - b);
  const low = Math.floor(Math.log10(Math.min(...results.map(of))));
  const high = Math.floor(Math.log10(Math.max(...results.map(of)))) + 1;
  const x = (size: number): number => WIDTH * logScale(sizes[0]!, sizes.at(-1)!)(size);
  const y = (value: number): number => HEIGHT * (1 - logScale(10 ** low, 10 ** high)(value));

  const parts = [text(0, -14, title, 'font-weight="bold"')];
  for (let power = low; power <= high; power++) {
    const value = Number(`1e${power}`);
    parts.push(`<path d="M0 ${y(value).toFixed(1)}h${WIDTH}" stroke="#ddd"/>`);
    parts.push(text(-8, y(value) + 4, value.toLocaleString('en-US'), 'text-anchor="end"'));
  }
  let last = -Infinity;
  for (const size of sizes) {
    if (x(size) - last < WIDTH / MAX_SIZE_LABELS) continue;
    last = x(size);
    parts.push(text(last, HEIGHT + 18, byteCount(size), 'text-anchor="middle"'));
  }
  for (const [index, test] of [...new Set(results.map((result) => result.test))].entries()) {
    const colour = COLOURS[test];
    const points = results
      .filter((result) => result.test === test)
      .map((result) => [x(result.size).toFixed(1), y(of(result)).toFixed(1)] as const);
    parts.push(
      `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
      text(60 * index, HEIGHT + 44, test, `fill="${colour}" font-weight="bold"`),
    );
  }
  return parts;
}

/** Latency and bandwidth against size, on logarithmic axes. */
export function chart(results: readonly Result[]): string {
  const panels = [
    panel(results, 'Median latency, µs', ({ latency }) => latency.median),
    panel(results, 'Bandwidth, MB/s', ({ bandwidth }) => bandwidth / 1e6),
  ];
  const step = WIDTH + MARGIN + 30;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * step} ${HEIGHT + 100}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...panels.flatMap((parts, i) => [
      `<g transform="translate(${MARGIN + i * step} 40)">`,
      ...parts,
      '</g>',
    ]),
    '</svg>\n',
  ].join('\n');
}
