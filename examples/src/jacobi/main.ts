// Solves Laplace's equation on a square by Jacobi's method. Each PE has a band of rows, and puts its
// edge rows into its neighbours' halos with a signal. Run it as: hawser run -n 4 main.js [size]
import { init } from 'hawser/shmem';

const TOLERANCE = 1e-7;
const SWEEPS_BETWEEN_CHECKS = 50;
const [FROM_ABOVE, FROM_BELOW] = [0, 1];

const size = Number(process.argv[2] ?? 64);
if (!Number.isInteger(size) || size < 1) {
  console.error('Usage: hawser run -n <PEs> main.js [rows and columns of the grid]');
  process.exit(2);
}

const pe = await init();
// With more PEs than rows, the last PEs have none.
const bands = Math.min(pe.size, size);
const startOf = (rank: number): number => Math.floor((size * Math.min(rank, bands)) / bands);
const heightOf = (rank: number): number => startOf(rank + 1) - startOf(rank);
const height = heightOf(pe.rank);
const width = size + 2;

// Symmetric arrays have one size everywhere, so each has room for the tallest band and two halos.
const cells = (Math.ceil(size / bands) + 2) * width;
let [current, coming] = [
  await pe.allocate(Float64Array, cells),
  await pe.allocate(Float64Array, cells),
];
const arrived = await pe.allocate(Int32Array, 2);
const largest = await pe.allocate(Float64Array, 1);

const rowOf = (grid: Float64Array, row: number): Float64Array =>
  grid.subarray(row * width, (row + 1) * width);

/** The five-point stencil is exact for this function, so it is the answer to check against. */
function exact(row: number, column: number): number {
  const [x, y] = [column / (size + 1), (startOf(pe.rank) + row) / (size + 1)];
  return x * x - y * y + x * y;
}

function setBoundary(grid: Float64Array): void {
  for (let row = 0; row <= height + 1; row++) {
    const outer = [0, size + 1].includes(startOf(pe.rank) + row);
    for (let column = 0; column < width; column += outer ? 1 : width - 1) {
      grid[row * width + column] = exact(row, column);
    }
  }
}

/** Gives the largest change. */
function sweep(from: Float64Array, to: Float64Array): number {
  let change = 0;
  for (let row = 1; row <= height; row++) {
    for (let at = row * width + 1; at <= row * width + size; at++) {
      to[at] = (from[at - 1]! + from[at + 1]! + from[at - width]! + from[at + width]!) / 4;
      change = Math.max(change, Math.abs(to[at]! - from[at]!));
    }
  }
  return change;
}

/** A neighbour can be only one sweep ahead, and then writes to the other grid. So no barrier is needed. */
async function exchangeHalos(grid: Float64Array, sweeps: number): Promise<void> {
  if (height === 0) return;
  const [above, below] = [pe.rank - 1, pe.rank + 1];
  if (above >= 0) {
    const halo = rowOf(grid, heightOf(above) + 1);
    await pe.putSignal(halo, rowOf(grid, 1), arrived, FROM_BELOW, sweeps, 'set', above);
  }
  if (below < bands) {
    await pe.putSignal(
      rowOf(grid, 0),
      rowOf(grid, height),
      arrived,
      FROM_ABOVE,
      sweeps,
      'set',
      below,
    );
    await pe.waitUntil(arrived, FROM_BELOW, '>=', sweeps);
  }
  if (above >= 0) await pe.waitUntil(arrived, FROM_ABOVE, '>=', sweeps);
}

async function largestOfAll(value: number): Promise<number> {
  await pe.reduce(largest, Float64Array.of(value), 'max');
  return largest[0]!;
}

setBoundary(current);
setBoundary(coming);
await pe.barrier();

let sweeps = 0;
for (let converged = false; !converged;) {
  const change = sweep(current, coming);
  [current, coming] = [coming, current];
  await exchangeHalos(current, ++sweeps);
  if (sweeps % SWEEPS_BETWEEN_CHECKS === 0) converged = (await largestOfAll(change)) < TOLERANCE;
}

let own = 0;
for (let row = 1; row <= height; row++) {
  rowOf(current, row).forEach(
    (value, column) => (own = Math.max(own, Math.abs(value - exact(row, column)))),
  );
}
const error = await largestOfAll(own);
// By the maximum principle, a change this small leaves at most this error.
const bound = (TOLERANCE * (size + 1) ** 2) / 2;
if (pe.rank === 0) {
  const verdict = error <= bound ? 'within' : 'WRONG: beyond';
  console.log(`${size} x ${size} grid on ${pe.size} PEs: ${sweeps} sweeps.`);
  console.log(
    `The largest error is ${error.toExponential(2)}, ${verdict} the bound of ${bound.toExponential(2)}.`,
  );
}
await pe.finalize();
process.exitCode = error <= bound ? 0 : 1;
