import test from 'ava';
import { collectGarbage } from '../../../conformance/dist/harness/holdings.js';
import { attached, pair, warnings } from './pair.js';
import { stall } from './stall.js';
import { codeOf, turns } from './waiting.js';

const SIZES = [8, 1000, 100_000, 2 << 20];
/** It outlives every operation that follows it. */
const { signal } = new AbortController();
const ZERO = Uint32Array.of(0);

/** Each uses the bytes, under the options, and leaves no reference to them of its own. */
const operations = {
  put: ({ remote }, bytes, options) => remote.put(bytes, 0, options),
  get: ({ remote }, bytes, options) => remote.get(bytes, 0, options),
  putPages: ({ remote }, bytes, options) =>
    remote.putPages(bytes, { pageBytes: bytes.length, from: ZERO, to: ZERO }, options),
  'a put of a list': ({ remote }, bytes, options) => remote.put([bytes, bytes], 0, options),
  send: ({ peer, back }, bytes, options) =>
    Promise.all([peer.send(bytes, options), back.receive()]),
  receive: ({ peer, back }, into, options) =>
    Promise.all([back.receive({ into, ...options }), peer.send(Buffer.alloc(into.length))]),
  'a receive from any peer': ({ peer, owner }, into, options) =>
    Promise.all([owner.receive({ into, ...options }), peer.send(Buffer.alloc(into.length))]),
  'a receive that timed out': ({ back }, into, options) =>
    codeOf(back.receive({ into, ...options, timeout: 0 })),
  'a send that timed out': ({ peer }, bytes, options) =>
    codeOf(peer.send(bytes, { ...options, synchronous: true, timeout: 0 })).then(() =>
      codeOf(peer.flush()),
    ),
};

/** Gives a weak reference to the memory, and a promise of the operation's end. */
function begin(size, operate) {
  const bytes = new Uint8Array(new ArrayBuffer(size));
  return [new WeakRef(bytes.buffer), operate(bytes).then(() => undefined)];
}

/** Whether it is collected, once what was on its way has had the time to arrive. */
async function goes(reference, peer) {
  for (let tries = 0; tries < 10; tries++) {
    await codeOf(peer.flush());
    await turns(2);
    collectGarbage();
    if (reference.deref() === undefined) return true;
  }
  return false;
}

for (const transports of ['shm', 'tcp']) {
  for (const [name, operate] of Object.entries(operations)) {
    test.serial(
      `${transports}: once settled, ${name} holds none of the caller's memory`,
      async (t) => {
        const sides = await attached(t, 4 << 20, { transports });
        for (const size of SIZES) {
          for (const options of [undefined, { signal, timeout: 600_000 }]) {
            const [reference, done] = begin(size, (bytes) => operate(sides, bytes, options));
            await done;
            t.true(
              await goes(reference, sides.peer),
              `${size} bytes, ${options ? 'with' : 'no'} options`,
            );
          }
        }
      },
    );
  }

  for (const name of ['put', 'get', 'send']) {
    test.serial(
      `${transports}: an abandoned ${name} holds no memory while it awaits its answer`,
      async (t) => {
        warnings(t);
        const { owner, peer, back } = await pair(t, {
          transports,
          settings: { shm: { crossMemoryAttach: false } },
        });
        const remote = await peer.attach(owner.register(Buffer.alloc(1 << 20)).export());
        const { reached } = stall(t, back);
        const giveUp = new AbortController();
        const options = { signal: giveUp.signal };
        const [reference, done] = begin(1 << 20, (bytes) =>
          codeOf(name === 'send' ? peer.send(bytes, options) : remote[name](bytes, 0, options)),
        );
        await reached;
        giveUp.abort();
        await done;
        await turns(2);
        collectGarbage();
        t.true(reference.deref() === undefined);
      },
    );
  }

  test.serial(`${transports}: an unsubscribed handler is not held`, async (t) => {
    const { peer, back } = await attached(t, 8, { transports });
    const [reference, done] = begin(8, async (bytes) => {
      const stop = back.onMessage(1, () => bytes);
      await peer.send(Buffer.alloc(8), { tag: 1, synchronous: true });
      stop();
    });
    await done;
    t.true(await goes(reference, peer));
  });

  test.serial(
    `${transports}: a send that timed out while it waited is not held by its queue`,
    async (t) => {
      const { peer, back } = await attached(t, 8, {
        transports,
        settings: { core: { messageWindow: 4096 } },
      });
      for (let i = 0; i < 40; i++) void peer.send(Buffer.alloc(500));
      const [sent, first] = begin(1000, (bytes) => codeOf(peer.send(bytes, { timeout: 0 })));
      await first;
      await turns(2);
      collectGarbage();
      t.true(sent.deref() === undefined);
      for (let i = 0; i < 40; i++) await back.receive();
      await t.throwsAsync(peer.flush());
    },
  );
}
