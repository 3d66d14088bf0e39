// A peer that speaks the wire version and none of its extensions.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { FrameSocket } from '../../../core/dist/control/frames.js';
import { code, opened } from './pair.js';
import { channelsOf } from './stall.js';
import { codeOf, turns } from './waiting.js';

const { sendJson } = FrameSocket.prototype;
FrameSocket.prototype.sendJson = function (type, value, descriptors) {
  const sent = value.hawser === undefined ? value : { ...value, features: undefined };
  sendJson.call(this, type, sent, descriptors);
};

const LONG = 3 << 20;
const data = randomBytes(LONG);
const NEXT = Buffer.from('next');

async function join(t, user, owner) {
  const [peer, back] = await Promise.all([user.connect(owner.address), owner.accept()]);
  t.deepEqual(channelsOf(peer).link.proven.features, []);
  return { user, owner, peer, back };
}

async function pair(t, transports) {
  return join(t, await opened(t, { transports }), await opened(t, { transports }));
}

async function streamsAgain(t, from, to) {
  const [read] = await Promise.all([buffer(to.stream()), pipeline([NEXT], from.stream())]);
  t.true(NEXT.equals(read));
}

for (const transports of ['shm,tcp', 'tcp']) {
  test.serial(`${transports}: puts, gets, atomics and notices work`, async (t) => {
    const { owner, peer, back } = await pair(t, transports);
    const region = owner.allocate(LONG + 4);
    const remote = await peer.attach(region.export());
    await remote.put(data, 0, { notify: { tag: 1 } });
    await back.receive({ tag: 1 });
    const copy = Buffer.alloc(LONG);
    await remote.get(copy);
    t.true(data.equals(copy));
    t.deepEqual([await remote.fetchAdd(LONG, 2), await remote.swap(LONG, 0)], [0, 2]);
  });

  test.serial(`${transports}: a stream carries a pipeline there and back`, async (t) => {
    const { peer, back } = await pair(t, transports);
    for (let round = 0; round < 2; round++) {
      const [near, far] = [peer.stream(), back.stream()];
      const [echo] = await Promise.all([
        buffer(near),
        pipeline([NEXT, data], near),
        pipeline(far, far),
      ]);
      t.true(echo.equals(Buffer.concat([NEXT, data])));
    }
  });

  test.serial(
    `${transports}: a writer that fails fails its reader, and the tag serves again`,
    async (t) => {
      const { peer, back } = await pair(t, transports);
      const reading = t.throwsAsync(buffer(back.stream()), code('ABORTED'));
      const stream = peer.stream();
      await new Promise((resolve) => stream.write(data, resolve));
      await Promise.all([reading, once(stream.destroy(), 'close')]);
      await streamsAgain(t, peer, back);
    },
  );

  test.serial(
    `${transports}: a reader that gives up fails its writer, and the tag serves again`,
    async (t) => {
      const { peer, back } = await pair(t, transports);
      const writing = t.throwsAsync(
        pipeline(Array(200).fill(data.subarray(0, 50_000)), peer.stream()),
        code('ABORTED'),
      );
      const stream = back.stream();
      await once(stream, 'readable');
      await Promise.all([writing, once(stream.destroy(), 'close')]);
      await streamsAgain(t, peer, back);
    },
  );

  for (const form of ['a buffer', 'a region']) {
    test.serial(
      `${transports}: a cancelled send of ${form} arrives whole or not at all`,
      async (t) => {
        const { user, peer, back } = await pair(t, transports);
        const source = form === 'a region' ? user.allocate(LONG) : Buffer.alloc(LONG);
        const bytes = source.bytes ?? source;
        await t.throwsAsync(peer.send(source, { timeout: 5 }), code('TIMEOUT'));
        await t.throwsAsync(peer.flush(), code('TIMEOUT'));
        for (const delay of [0, 1, 2, 3, 5, 8, 21]) {
          bytes.set(data);
          const giveUp = new AbortController();
          const sent = codeOf(peer.send(source, { signal: giveUp.signal }));
          const received = back.receive();
          await turns(delay);
          giveUp.abort();
          const outcome = await sent;
          bytes.fill(0xdd);
          await peer.send(NEXT);
          let message = await received;
          if (message.byteLength === LONG || outcome === undefined) {
            t.true(data.equals(message.data), `after ${delay} turns`);
            message = await back.receive();
          }
          t.true(NEXT.equals(message.data));
          t.is(await codeOf(peer.flush()), outcome);
        }
      },
    );
  }

  test.serial(`${transports}: many idle peers all still hear messages`, async (t) => {
    const first = await pair(t, transports);
    const others = [];
    while (others.length < 8) others.push(await join(t, first.user, first.owner));
    for (const { peer, back } of others) {
      const received = back.receive();
      await codeOf(first.back.receive({ timeout: 10 }));
      await Promise.all([first.back.receive(), first.peer.send(NEXT), peer.send(NEXT)]);
      t.true(NEXT.equals((await received).data));
    }
  });
}
