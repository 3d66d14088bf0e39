import test from 'ava';
import { attached, code, pair } from './pair.js';
import { isPending } from './waiting.js';

const WINDOW = 64 << 10;
const COUNT = 3000;
const numbered = (i) => ({ tag: 1, data: Int32Array.of(i) });

for (const transports of ['shm', 'tcp']) {
  const options = { transports, settings: { core: { messageWindow: WINDOW } } };

  /** Awaits one transfer after another. `stuck` resolves once they have stopped advancing. */
  function notifyAll({ peer, remote }, verb, more) {
    const progress = { count: 0 };
    progress.done = (async () => {
      for (; progress.count < COUNT; progress.count++) {
        await remote[verb](Buffer.alloc(8), 0, { notify: numbered(progress.count), ...more });
      }
    })();
    progress.stuck = (async () => {
      for (let before = -1; before < progress.count;) {
        before = progress.count;
        await isPending(peer.closed);
        await remote.fetchAdd(8, 0);
      }
    })();
    return progress;
  }

  for (const verb of ['put', 'get']) {
    test(`${transports}: notices that nobody receives hold back each ${verb}, and none is lost`, async (t) => {
      const sides = await attached(t, 16, options);
      const progress = notifyAll(sides, verb);
      await progress.stuck;
      t.true(progress.count < COUNT / 4, `${progress.count} settled`);
      const seen = [];
      while (seen.length < COUNT) seen.push((await sides.back.receive()).data.readInt32LE());
      t.true(seen.every((number, i) => number === i));
      await progress.done;
    });
  }

  test(`${transports}: a put that its notice holds back can be aborted`, async (t) => {
    const sides = await attached(t, 16, options);
    const giveUp = new AbortController();
    const progress = notifyAll(sides, 'put', { signal: giveUp.signal });
    await progress.stuck;
    giveUp.abort();
    await t.throwsAsync(progress.done, code('ABORTED'));
    for (let i = 0; i < progress.count; i++) await sides.back.receive({ tag: 1 });
    await t.throwsAsync(sides.peer.flush(), code('ABORTED'));
    await sides.peer.send(Buffer.alloc(0), { tag: 2 });
    t.is((await sides.back.receive()).tag, 2);
  });

  for (const taker of ['a handler', 'receives']) {
    test(`${transports}: queued messages keep no memory of those that ${taker} took`, async (t) => {
      const window = 256 << 10;
      const { peer, back } = await pair(t, {
        transports,
        settings: { core: { messageWindow: window } },
      });
      if (taker === 'a handler') back.onMessage(2, () => {});
      for (let i = 0; i < 800; i++) {
        await peer.send(Buffer.alloc(100, i), { tag: 1 });
        for (let k = 0; k < 2; k++) {
          await peer.send(Buffer.alloc(4000), { tag: 2 });
          if (taker === 'receives') await back.receive({ tag: 2 });
        }
      }
      await peer.flush();
      const buffers = new Set();
      for (let i = 0; i < 800; i++) {
        const { data } = await back.receive({ tag: 1, timeout: 60_000 });
        t.true(data.equals(Buffer.alloc(100, i)));
        buffers.add(data.buffer);
      }
      const held = [...buffers].reduce((sum, { byteLength }) => sum + byteLength, 0);
      t.true(held <= 2 * window, `${held} bytes were held`);
    });
  }
}
