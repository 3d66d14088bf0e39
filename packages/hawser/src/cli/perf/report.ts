import { byteCount, print } from '../text.js';
import type { Latency } from './measure.js';
import type { Plan, TestName } from './plan.js';

export interface Result {
  readonly test: TestName;
  /** In bytes. For the `pages` test, it is the size of each page. */
  readonly size: number;
  readonly pages: number;
  readonly transport: string;
  readonly protocol: string;
  readonly latency: Latency;
  /** Operations a second. */
  readonly rate: number;
  /** Bytes a second. */
  readonly bandwidth: number;
}

const figure = (value: number): string =>
  value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(3);

/** A negative width aligns to the left. Widths are fixed, since rows are printed as they come. */
const columns: readonly (readonly [string, number, (result: Result) => string])[] = [
  ['Test', -6, ({ test }) => test],
  ['Size', 15, ({ size, pages }) => (pages > 1 ? `${pages} × ` : '') + byteCount(size)],
  ['Route', -21, ({ transport, protocol }) => `${transport} ${protocol}`],
  ['Median µs', 10, ({ latency }) => figure(latency.median)],
  ['99% µs', 10, ({ latency }) => figure(latency.p99)],
  ['MB/s', 10, ({ bandwidth }) => figure(bandwidth / 1e6)],
  ['Per second', 11, ({ rate }) => figure(rate)],
];

const line = (cell: (column: (typeof columns)[number]) => string): string =>
  columns.map((column) => cell(column).padStart(column[1]).padEnd(-column[1])).join('  ');

/** Gathers results. Progress goes to standard error, and the table to standard output. */
export class Report {
  readonly results: Result[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly asTable: boolean,
  ) {}

  progress(step: number, steps: number, test: TestName, size: number): void {
    const text = `${step} of ${steps}: ${test} ${byteCount(size)}`;
    if (process.stderr.isTTY) process.stderr.write(text);
    // The table's rows show progress by themselves.
    else if (!this.asTable) console.error(text);
  }

  clearProgress(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }

  add(result: Result): void {
    this.clearProgress();
    this.results.push(result);
    if (!this.asTable) return;
    if (this.results.length === 1) {
      const { memory, remoteMemory, buffers, window } = this.plan;
      const local = buffers ? 'Buffers' : `${memory} memory`;
      print(
        `${local} here, ${remoteMemory} memory there, ${window} in flight. Data is verified.\n`,
      );
      print(line(([heading]) => heading));
    }
    print(line(([, , cell]) => cell(result)));
  }
}
