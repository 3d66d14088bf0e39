import test from 'ava';
import { recycleIndices } from '../../dist/transfer/index-copies.js';
import { pagesLayout } from '../../dist/transfer/layouts.js';

const planOf = (from, to) =>
  pagesLayout({ pageBytes: 1, from: Uint32Array.from(from), to: Uint32Array.from(to) }, 99, 99)
    .plans[0];
const tables = ({ sourcePages, targetPages }) => [[...sourcePages], [...targetPages]];

test("a finished plan's tables serve one later plan of their length, and no other", (t) => {
  const [finished, running] = [planOf([1, 2], [3, 4]), planOf([5, 6], [7, 8])];
  recycleIndices(finished);
  const later = [planOf([9], [10]), planOf([11, 12], [13, 14]), planOf([15, 16], [17, 18])];
  t.true([finished.sourcePages, finished.targetPages].includes(later[1].sourcePages));
  t.is(
    [running, ...later].map((plan) => tables(plan).join(' to ')).join('; '),
    '5,6 to 7,8; 9 to 10; 11,12 to 13,14; 15,16 to 17,18',
  );
});
