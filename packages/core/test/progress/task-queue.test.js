import test from 'ava';
import { Cancellation } from '../../dist/progress/cancellation.js';
import { TaskQueue } from '../../dist/progress/task-queue.js';
import { failure, turn } from '../stubs.js';

/** Each task takes one unit of room, and logs its name, with the error's code if it fails. */
function rig(room) {
  const state = { room, log: [], queue: new TaskQueue() };
  state.add = (name, { signal, during } = {}) =>
    state.queue.add({
      guard: signal && new Cancellation(name, { signal }),
      attempt() {
        if (state.room === 0) return false;
        during?.();
        state.room--;
        return state.log.push(name) > 0;
      },
      fail: (error) => state.log.push(`${name} ${error.code}`),
    });
  return state;
}

test('tasks wait in order for room, and only resume asks again', (t) => {
  const state = rig(1);
  state.add('a');
  state.add('b');
  state.room = 2;
  state.add('c');
  t.deepEqual([state.log, state.queue.idle, state.queue.contended], [['a'], false, true]);
  state.queue.resume();
  t.deepEqual([state.log, state.queue.idle], [['a', 'b', 'c'], true]);
});

test('a task that another adds runs after it, even if that one resumes the queue', (t) => {
  const { add, queue, log } = rig(2);
  add('outer', { during: () => (add('inner'), queue.resume()) });
  t.deepEqual(log, ['outer', 'inner']);
});

test('a task that throws fails alone', (t) => {
  const state = rig(0);
  state.add('a', { during: () => new Cancellation('a', { signal: AbortSignal.abort() }).check() });
  state.add('b');
  state.room = 1;
  state.queue.resume();
  t.deepEqual(state.log, ['a HAWSER_ABORTED', 'b']);
});

for (const [place, log] of [
  [0, ['a HAWSER_ABORTED', 'b', 'c']],
  [1, ['b HAWSER_ABORTED']],
]) {
  test(`cancelling task ${place + 1} of three takes it out at once`, (t) => {
    const state = rig(0);
    const controller = new AbortController();
    [...'abc'].forEach((name, i) => state.add(name, i === place ? controller : {}));
    state.room = 3;
    controller.abort();
    t.deepEqual(state.log, log);
  });
}

test('a task that was cancelled before it came fails, even behind another', (t) => {
  const { add, log } = rig(0);
  add('a');
  add('b', { signal: AbortSignal.abort() });
  t.deepEqual(log, ['b HAWSER_ABORTED']);
});

test('a task that has run is not failed by a cancel during its turn, or later', (t) => {
  const state = rig(0);
  const [first, second] = [new AbortController(), new AbortController()];
  state.add('a', { signal: first.signal, during: () => first.abort() });
  state.add('b', second);
  state.room = 2;
  state.queue.resume();
  second.abort();
  t.deepEqual(state.log, ['a', 'b']);
});

test('closing fails the tasks that wait, and later ones', async (t) => {
  const { add, queue, log } = rig(0);
  add('a');
  queue.close(failure('CLOSED'));
  await turn();
  add('b');
  t.deepEqual([log, queue.idle], [['a HAWSER_CLOSED', 'b HAWSER_CLOSED'], false]);
});
