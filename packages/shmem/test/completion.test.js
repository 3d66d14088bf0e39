import test from 'ava';
import { Completion } from '../dist/links/completion.js';

/** A link whose flushes end when the test says so. */
function slowLink() {
  const flushes = [];
  return {
    dirty: false,
    fences: 0,
    fence() {
      this.fences++;
    },
    flush: () => new Promise((resolve) => flushes.push(resolve)),
    finishFlush: () => flushes.shift()(),
  };
}

test('a fence orders the puts that an unfinished quiet still waits for', async (t) => {
  const [completion, link] = [new Completion(), slowLink()];
  completion.use(link);
  const first = completion.drain();
  completion.fence();
  t.is(link.fences, 1);

  completion.use(link);
  const second = completion.drain();
  link.finishFlush();
  await first;
  completion.fence();
  t.is(link.fences, 2);

  link.finishFlush();
  await second;
  completion.fence();
  t.is(link.fences, 2, 'a link with nothing in flight costs a fence nothing');
});
