import test from 'ava';
import { RUN_BYTES, RUNS_PER_TRIAL, StoreChoice } from '../dist/store-choice.js';

const COPIES_PER_RUN = 4;

/** The share of copies that stream, over two trials, when each way takes this long. */
function streamedShare(choice, timeOf) {
  const copies = 2 * RUNS_PER_TRIAL * COPIES_PER_RUN;
  let streamed = 0;
  for (let copy = 0; copy < copies; copy++) {
    if (choice.streaming) streamed++;
    choice.report(RUN_BYTES / COPIES_PER_RUN, timeOf(choice.streaming, copy));
  }
  return streamed / copies;
}

const near = (streaming) => (streaming ? 2 : 1);
const far = (streaming) => (streaming ? 2 : 6);

test('the choice follows the quicker way as it changes', (t) => {
  const choice = new StoreChoice();
  t.true(streamedShare(choice, near) < 0.05);
  t.true(streamedShare(choice, far) > 0.95);
  streamedShare(choice, near);
  t.true(streamedShare(choice, near) < 0.05);
});

test('a small gain is no reason to stream', (t) => {
  t.true(streamedShare(new StoreChoice(), (streaming) => (streaming ? 5 : 6)) < 0.05);
});

test('copies that were interrupted do not change the choice', (t) => {
  const timeOf = (streaming, copy) => near(streaming) + (!streaming && copy % 2 ? 1000 : 0);
  t.true(streamedShare(new StoreChoice(), timeOf) < 0.05);
});
