import test from 'ava';
import { parseCpuList } from '../dist/cpus.js';
import { atLeast, atMost, under } from '../dist/row.js';
import { bytesAllocatedBy } from '../dist/sides/heap.js';
import { spreadOf, summarize } from '../dist/statistics.js';
import { showFigure } from '../dist/table.js';

const against = { name: 'other', job: { work: 'zeromq' } };

test('the median is the middle by value, or the mean of the two there', (t) => {
  t.like(spreadOf([10, 9, 100]), { median: 10, min: 9, max: 100 });
  t.like(spreadOf([4, 1, 2, 30]), { median: 3 });
  t.is(spreadOf([]), undefined);
});

test('ratios are taken round by round, not between medians', (t) => {
  const { ratio, met } = summarize({ against, target: atLeast(2) }, [1, 2, 10], [3, 2, 20]);
  t.like(ratio, { median: 2, min: 1, max: 3 });
  t.true(met);
});

test('a ratio of times is ours over theirs', (t) => {
  const summary = summarize({ against, compare: 'time', target: atMost(3) }, [8], [2]);
  t.like(summary, { ratio: { median: 4 }, met: false });
});

test('a target is neither met nor missed when the peer did not run', (t) => {
  t.is(summarize({ against, target: atLeast(1) }, [5], []).met, undefined);
});

test('a row with no peer is judged by its own figure', (t) => {
  t.false(summarize({ target: under(0.01) }, [0.01], []).met);
  t.true(summarize({ target: atMost(0) }, [0], []).met);
});

test('seconds are shown as a time, a rate or a bandwidth', (t) => {
  t.is(showFigure(2.5e-6, 'time'), '2.50 µs');
  t.is(showFigure(4e-8, 'rate'), '25.0 M/s');
  t.is(showFigure(0.5, { bandwidthOf: 3e9 }), '6.00 GB/s');
});

test("the kernel's CPU lists are expanded", (t) => {
  t.deepEqual(parseCpuList('0-2,8,10-11\n'), [0, 1, 2, 8, 10, 11]);
});

test('garbage counts as allocated even after it has been collected', (t) => {
  const kept = [];
  const bytes = bytesAllocatedBy(() => {
    for (let i = 0; i < 5e6; i++) kept[0] = { i };
  });
  t.true(bytes >= 5e6 * 16, `${bytes} bytes`);
});
