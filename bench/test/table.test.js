import test from 'ava';
import { summarize } from '../dist/statistics.js';
import { showResults } from '../dist/table.js';

for (const [unit, range] of [
  ['time', '1.00 µs to 2.00 µs'],
  ['rate', '0.500 M/s to 1.00 M/s'],
  [{ bandwidthOf: 4000 }, '2.00 GB/s to 4.00 GB/s'],
]) {
  test(`a row without a peer shows its range from low to high, as in ${range}`, (t) => {
    const row = { name: 'work', pinning: 'all CPUs', unit, skipped: [], failed: [] };
    const table = showResults([{ ...row, ...summarize(row, [1e-6, 2e-6], []) }]);
    t.true(table.includes(range), table);
  });
}
