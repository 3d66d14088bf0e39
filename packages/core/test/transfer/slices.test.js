import test from 'ava';
import { inSlices } from '../../dist/transfer/pipeline.js';
import { contiguous } from '../../dist/transfer/plans.js';

test('after a slow slice the next are shorter, and together they are still the copy', async (t) => {
  const size = (2 << 20) + 5;
  const lengths = [];
  let next = 0;
  await inSlices(contiguous(7, 0, size), { check() {} }, (slice) => {
    t.like(slice, { count: 1, sourceOffset: next, targetOffset: next + 7 });
    next += slice.pieceBytes;
    lengths.push(slice.pieceBytes);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  });
  t.is(next, size);
  t.true(Math.max(...lengths.slice(1)) < lengths[0]);
});
