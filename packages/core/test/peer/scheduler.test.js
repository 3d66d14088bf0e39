import { deepStrictEqual, ok } from 'node:assert';
import test from 'ava';
import fc from 'fast-check';
import { MAX_RUNNING, Scheduler } from '../../dist/peer/scheduler.js';
import { Operation } from '../../dist/progress/operation.js';
import { Activity, Deferred } from '../../dist/progress/waiting.js';
import { forAll } from '../fuzzing.js';
import { code, failure, stubLink, turn, watch } from '../stubs.js';

/** A scheduler whose operations run until the test resolves or rejects their `body`. */
function rig() {
  const link = stubLink();
  const transports = {
    flush: undefined,
    hasUnflushedPuts: () => transports.flush !== undefined,
    flushPuts: () => transports.flush.promise.then(() => (transports.flush = undefined)),
  };
  const scheduler = new Scheduler(transports);
  function make(name = 'put', { signal, activity } = {}) {
    const controller = new AbortController();
    const job = { started: false, users: 0, body: new Deferred(), abort: () => controller.abort() };
    const memory = { enter: () => job.users++, leave: () => job.users-- };
    const run = () => ((job.started = true), job.body.promise);
    const options = { signal: signal ?? controller.signal };
    job.operation = new Operation(link, name, options, memory, run, activity);
    job.result = watch(job.operation.result.promise);
    return job;
  }
  function issue(...description) {
    const job = make(...description);
    void scheduler.submit(job.operation);
    return job;
  }
  return { link, transports, scheduler, make, issue };
}

/** Starting hundreds of operations can hold the event loop long enough to make the next ones wait. */
async function settle() {
  for (let i = 0; i < 3; i++) await turn();
}

test.serial('an operation starts at once, and holds its memory until it settles', async (t) => {
  const { scheduler, issue } = rig();
  const get = issue('get');
  t.like(get, { started: true, users: 1, operation: { state: 'posted' } });
  t.false(scheduler.quiet);
  get.body.resolve(7);
  await settle();
  t.like(get, { users: 0, result: { state: 'resolved', value: 7 }, operation: { state: 'done' } });
  t.true(scheduler.quiet);
});

test.serial('an operation that is refused, or aborted already, never starts', async (t) => {
  const { scheduler, make, issue } = rig();
  const refused = make();
  void scheduler.submit(refused.operation, failure('STALE_KEY'));
  const aborted = issue('put', { signal: AbortSignal.abort() });
  await settle();
  t.like(refused, { started: false, users: 0, result: { state: 'STALE_KEY' } });
  t.like(aborted, { started: false, users: 0, result: { state: 'ABORTED' } });
  t.is(scheduler.active.count, 0);
});

test.serial('a fence holds back puts and sends until earlier puts have ended', async (t) => {
  const { scheduler, issue } = rig();
  const first = issue();
  scheduler.fence();
  const later = [issue('put'), issue('send')];
  await settle();
  t.like(later, [{ started: false }, { started: false }]);
  t.false(scheduler.clear);
  first.body.resolve();
  await settle();
  t.like(later, [{ started: true }, { started: true }]);
  t.true(scheduler.clear);
});

test.serial('a fence does not wait for sends', (t) => {
  const { scheduler, issue } = rig();
  issue('send');
  scheduler.fence();
  t.true(issue().started);
});

test.serial('a fence waits until the transports have flushed their puts', async (t) => {
  const { scheduler, transports, issue } = rig();
  transports.flush = new Deferred();
  scheduler.fence();
  const later = issue();
  await settle();
  t.false(later.started);
  transports.flush.resolve();
  await settle();
  t.true(later.started);
});

test.serial('operations beyond the limit start in order as others end', async (t) => {
  const { issue } = rig();
  const running = Array.from({ length: MAX_RUNNING }, () => issue());
  const waiting = [issue(), issue()];
  t.true(running.at(-1).started);
  t.false(waiting[0].started);
  running[0].body.resolve();
  await settle();
  t.like(waiting, [{ started: true }, { started: false }]);
});

test.serial('aborting a queued operation costs those around it nothing', async (t) => {
  const { link, scheduler, issue } = rig();
  const first = issue();
  scheduler.fence();
  const [aborted, last] = [issue(), issue()];
  aborted.abort();
  await settle();
  t.like(aborted, { users: 0, result: { state: 'ABORTED' } });
  t.is(link.graces, 0);
  first.body.resolve();
  await settle();
  t.like(
    [first, aborted, last],
    [{ result: { state: 'resolved' } }, { started: false }, { started: true }],
  );
});

test.serial(
  'an abandoned put settles at once, and holds back fences and flushes until it ends',
  async (t) => {
    const { scheduler, issue } = rig();
    const activity = new Activity();
    const put = issue('put', { activity });
    put.abort();
    const flush = watch(scheduler.mark().drained);
    scheduler.fence();
    const later = issue();
    await settle();
    t.like(put, { users: 0, result: { state: 'ABORTED' } });
    t.deepEqual([flush.state, later.started, activity.count], ['pending', false, 1]);
    put.body.resolve();
    await settle();
    t.deepEqual([flush.state, later.started, activity.count], ['resolved', true, 0]);
    t.like(put, { users: 0, result: { state: 'ABORTED' } });
  },
);

test.serial('an abort waits for every loan of the memory, under a grace period', async (t) => {
  const { link, issue } = rig();
  const put = issue();
  const loans = [new Deferred(), new Deferred()];
  for (const { promise } of loans) put.operation.borrow(promise);
  put.abort();
  loans[0].resolve();
  await settle();
  t.like(put, { users: 1, result: { state: 'pending' } });
  t.is(link.graces, 1);
  loans[1].reject(failure('NO_DEVICE'));
  await settle();
  t.like(put, { users: 0, result: { state: 'ABORTED' } });
  t.is(link.graces, 0);
});

test.serial('a flush waits for what came before it, and not for what follows', async (t) => {
  const { scheduler, issue } = rig();
  const early = issue();
  const first = watch(scheduler.mark().drained);
  const late = issue();
  const second = watch(scheduler.mark().drained);
  issue();
  late.body.resolve();
  await settle();
  t.deepEqual([first.state, second.state], ['pending', 'pending']);
  early.body.resolve();
  await settle();
  t.deepEqual([first.state, second.state], ['resolved', 'resolved']);
});

test.serial('a send that is let pass holds back flushes only once it asks to again', async (t) => {
  const { scheduler, issue } = rig();
  const { operation } = issue('send');
  scheduler.letPass(operation);
  const passed = watch(scheduler.mark().drained);
  scheduler.holdFlushes(operation);
  const held = watch(scheduler.mark().drained);
  await settle();
  t.deepEqual([passed.state, held.state], ['resolved', 'pending']);
});

test.serial("a follower passes a fence, and counts towards its leader's flush", async (t) => {
  const { scheduler, make, issue } = rig();
  const leader = issue();
  const flush = watch(scheduler.mark().drained);
  scheduler.fence();
  const notice = make('send');
  void scheduler.follow(leader.operation, notice.operation);
  t.true(notice.started);
  leader.body.resolve();
  await settle();
  t.is(flush.state, 'pending');
  notice.body.resolve();
  await settle();
  t.is(flush.state, 'resolved');
});

for (const [name, reported] of [
  ['put', true],
  ['send', true],
  ['get', false],
  ['atomic', false],
]) {
  test.serial(`a failed ${name} is ${reported ? 'kept for' : 'no concern of'} flush`, async (t) => {
    const { scheduler, issue } = rig();
    issue(name).body.reject(failure('STALE_KEY'));
    await settle();
    t.is(scheduler.takeFailure()?.code, reported ? 'HAWSER_STALE_KEY' : undefined);
    t.true(scheduler.quiet);
  });
}

test.serial('a flush reports the first failure before it, and leaves later ones', async (t) => {
  const { scheduler, issue } = rig();
  issue().body.reject(failure('STALE_KEY'));
  issue().body.reject(failure('NO_DEVICE'));
  const { index } = scheduler.mark();
  issue().body.reject(failure('NO_RESOURCE'));
  await settle();
  t.like(scheduler.takeFailure(index), code('STALE_KEY'));
  t.is(scheduler.takeFailure(index), undefined);
  t.like(scheduler.takeFailure(), code('NO_RESOURCE'));
});

for (const [how, queuedEnd] of [
  ['close', { started: true, result: { state: 'pending' } }],
  ['abort', { started: false, result: { state: 'CLOSED' } }],
]) {
  test.serial(
    `${how} refuses new operations, and ${queuedEnd.started ? 'starts' : 'fails'} queued ones`,
    async (t) => {
      const { scheduler, issue } = rig();
      const running = issue();
      scheduler.fence();
      const queued = issue();
      scheduler[how](failure('CLOSED'));
      const late = issue();
      running.body.resolve();
      await settle();
      t.is(running.result.state, 'resolved');
      t.like(queued, queuedEnd);
      t.like(late, { started: false, result: { state: 'CLOSED' } });
      t.false(scheduler.clear);
    },
  );
}

const steps = fc.array(
  fc.tuple(fc.constantFrom('put', 'put', 'send', 'fence', 'end', 'fail', 'abort'), fc.nat()),
  { maxLength: 40, size: 'max' },
);

test.serial('in any order of events, nothing passes a fence and everything settles', async (t) => {
  const run = async (list) => {
    const { scheduler, issue } = rig();
    const jobs = [];
    let fences = 0;
    const isLanding = ({ name, started, ended }) => name === 'put' && started && !ended;
    for (const [step, index] of list) {
      const job = jobs[index % jobs.length];
      if (step === 'fence') (scheduler.fence(), fences++);
      else if (step === 'put' || step === 'send')
        jobs.push(Object.assign(issue(step), { name: step, fences }));
      else if (step === 'abort') job?.abort();
      else if (job?.started) {
        job.ended = true;
        if (step === 'end') job.body.resolve();
        else job.body.reject(failure('STALE_KEY'));
      }
      await turn();
      const oldest = jobs.find(isLanding)?.fences ?? Infinity;
      ok(!jobs.some((each) => each.started && each.fences > oldest));
    }
    for (const { body } of jobs) body.resolve();
    await scheduler.active.idle();
    await turn();
    ok(jobs.every(({ users, result }) => users === 0 && result.state !== 'pending'));
    deepStrictEqual([scheduler.clear, scheduler.unsettled.count], [true, 0]);
  };
  await t.notThrowsAsync(forAll(100, steps, run));
});
