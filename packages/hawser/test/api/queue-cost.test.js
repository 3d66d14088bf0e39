import { constants, PerformanceObserver } from 'node:perf_hooks';
import test from 'ava';
import { Peer } from '../../../core/dist/api/peer.js';
import { pair } from './pair.js';
import { codeOf, turns } from './waiting.js';

const QUEUED = 2000;
const COUNT = 20;
const BYTES = Buffer.alloc(8);

/** Counts each look at a message that is now queued, or at its place in the queue. */
function watchQueued(peer) {
  const looks = { count: 0, watched: 0 };
  const { arrivals } = Peer.connectionOf(peer).inbox.matcher;
  const entries = [];
  for (let entry = arrivals.oldest; entry; entry = entry.newer) entries.push(entry);
  for (const object of entries.flatMap((entry) => [entry, entry.item])) {
    for (let [name, value] of Object.entries(object)) {
      const get = () => (looks.count++, value);
      Object.defineProperty(object, name, {
        get,
        set(next) {
          value = next;
        },
      });
    }
  }
  looks.watched = entries.length;
  return looks;
}

const many = (make) => Promise.all(Array.from({ length: COUNT }, make));

const operations = {
  async 'withdrawing a send'(t, peer, back) {
    const giveUp = new AbortController();
    const options = { tag: 2, synchronous: true, signal: giveUp.signal };
    const sent = many(() => codeOf(peer.send(BYTES, options)));
    await peer.flush();
    giveUp.abort();
    t.deepEqual(await sent, Array(COUNT).fill('HAWSER_ABORTED'));
    await t.throwsAsync(peer.flush());
    t.is(back.discard(2), 0);
  },
  'a receive by tag': (_, peer, back) =>
    many(() => Promise.all([peer.send(BYTES, { tag: 2 }), back.receive({ tag: 2 })])),
  'a receive that times out': (_, __, back) =>
    many(() => codeOf(back.receive({ tag: 2, timeout: 0 }))),
  'subscribing and discarding': (_, __, back) =>
    many(() => (back.onMessage(2, () => {})(), back.discard(2))),
};

for (const transports of ['shm', 'tcp']) {
  for (const [name, operate] of Object.entries(operations)) {
    test.serial(`${transports}: ${name} does not go through other queued messages`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      for (let i = 0; i < QUEUED; i++) void peer.send(BYTES, { tag: 1 });
      await Promise.all([peer.send(BYTES, { tag: 2 }), back.receive({ tag: 2 })]);
      const looks = watchQueued(back);
      t.is(looks.watched, QUEUED);
      await operate(t, peer, back);
      t.true(looks.count < QUEUED / 4, `${looks.count} looks`);
      t.is(back.discard(1), QUEUED);
    });
  }

  test.serial(
    `${transports}: using parts of a large pool costs no full collection for each`,
    async (t) => {
      const { owner, peer } = await pair(t, { transports });
      const pool = owner.allocate(1 << 30);
      const parts = Array.from({ length: 60 }, (_, i) => pool.subregion(i << 20, 4096));
      let collections = 0;
      const observer = new PerformanceObserver((list) => {
        const isFull = ({ detail }) => detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR;
        collections += list.getEntries().filter(isFull).length;
      });
      observer.observe({ entryTypes: ['gc'] });
      t.teardown(() => observer.disconnect());
      for (const part of parts) {
        const remote = await peer.attach(part.export());
        await remote.put(Int32Array.of(1));
        await remote.put(Buffer.alloc(2000), 8, { timeout: 60_000 });
        await peer.flush();
        await remote.fetchAdd(0, 1);
        await remote.fetchAdd(0, 1, { timeout: 60_000 });
        await remote.get(Buffer.alloc(2000));
        t.is((transports === 'shm' ? await remote.map() : part).view(Int32Array)[0], 3);
      }
      await turns(3);
      t.true(collections < parts.length / 4, `${collections} full collections`);
    },
  );
}
