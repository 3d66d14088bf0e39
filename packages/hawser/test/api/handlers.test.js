import { randomBytes } from 'node:crypto';
import test from 'ava';
import { pair } from './pair.js';
import { stall } from './stall.js';
import { turns } from './waiting.js';

const LONG = 6 << 20;
const SIZES = [8, 8, 3, 3, 64, 64, 65, 65, 3000, 3000, 70_000, 70_000, 1 << 20, 1 << 20, 8, 8];
const text = ({ data }) => data.toString();

for (const transports of ['shm', 'tcp']) {
  for (const queued of [false, true]) {
    const which = queued ? 'queued' : 'new';
    test(`${transports}: a handler's promise keeps the data of ${which} messages`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const sent = SIZES.map((size) => randomBytes(size));
      const sendAll = () => Promise.all(sent.map((bytes) => peer.send(bytes, { tag: 1 })));
      const early = queued ? sendAll() : undefined;
      await peer.flush();
      const seen = [];
      const all = new Promise((resolve) => {
        back.onMessage(1, async ({ data }) => {
          if (seen.push(data) === sent.length) resolve();
          await all;
        });
      });
      await Promise.all([early ?? sendAll(), all]);
      for (const [i, data] of seen.entries()) t.true(data.equals(sent[i]), `message ${i}`);
    });
  }

  test(`${transports}: other handlers do not overwrite what a thenable still holds`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const kept = [];
    back.onMessage(1, ({ data }) => (data[0] === 0 ? undefined : (kept.push(data), { then() {} })));
    back.onMessage(2, () => {});
    for (const [tag, byte] of [
      [1, 0],
      [1, 1],
      [2, 2],
      [1, 0],
      [1, 3],
      [2, 4],
      [3, 5],
    ]) {
      await peer.send(Buffer.alloc(8, byte), { tag });
    }
    await back.receive({ tag: 3 });
    t.deepEqual(kept, [Buffer.alloc(8, 1), Buffer.alloc(8, 3)]);
  });

  test(`${transports}: a handler that comes and goes leaves the order as it was`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    for (const [i, tag] of [1, 2, 1, 2, 3].entries()) await peer.send(Buffer.from(`${i}`), { tag });
    await back.receive({ tag: 3 });
    back.onMessage(1, () => t.fail())();
    for (const expected of '0123') t.is(text(await back.receive()), expected);
  });

  for (const when of ['queued', 'arriving']) {
    test(`${transports}: a handler that unsubscribes itself leaves the ${when} rest`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const sendAll = () => [1, 2, 1, 1].map((tag, i) => peer.send(Buffer.from(`${i}`), { tag }));
      if (when === 'queued') await Promise.all([...sendAll(), peer.flush()]);
      const seen = [];
      const handled = new Promise((resolve) => {
        const stop = back.onMessage(1, (message) => resolve(stop(), seen.push(text(message))));
      });
      await Promise.all([handled, ...(when === 'queued' ? [] : sendAll())]);
      for (const expected of '123') t.is(text(await back.receive()), expected);
      t.deepEqual(seen, ['0']);
    });
  }

  test(`${transports}: unsubscribing amid a long fetch puts that message back first`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const long = randomBytes(LONG);
    const sent = [
      [long, 1],
      [Buffer.from('b'), 2],
      [Buffer.from('c'), 1],
    ].map(([bytes, tag]) => peer.send(bytes, { tag }));
    await peer.send(Buffer.alloc(0), { tag: 3 });
    await back.receive({ tag: 3 });
    const { reached, resume } = stall(t, back, { passes: 2 });
    const stop = back.onMessage(1, () => t.fail());
    await reached;
    stop();
    const received = Promise.all([back.receive(), back.receive(), back.receive()]);
    resume();
    const [first, ...rest] = await received;
    t.true(long.equals(first.data));
    t.deepEqual(rest.map(text), ['b', 'c']);
    await Promise.all(sent);
  });

  test(`${transports}: whenever a handler goes, each message is taken once and in order`, async (t) => {
    const { user, peer, back } = await pair(t, { transports });
    const region = user.allocate(1 << 20);
    const sources = [region, Buffer.alloc(1), Buffer.alloc(400_000), Buffer.alloc(70_000)];
    for (const delay of [0, 1, 2, 3, 5, 8, 13, 21, 34]) {
      const sent = sources.map((source) => peer.send(source, { tag: 1 }));
      const lengths = [];
      let stopped = false;
      const stop = back.onMessage(1, ({ byteLength }) => {
        t.false(stopped);
        lengths.push(byteLength);
      });
      await turns(delay);
      stop();
      stopped = true;
      while (lengths.length < sources.length) lengths.push((await back.receive()).byteLength);
      t.deepEqual(
        lengths,
        sources.map(({ byteLength }) => byteLength),
      );
      await Promise.all(sent);
    }
  });
}
