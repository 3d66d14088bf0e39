import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { attached, code, pair, warnings } from './pair.js';

const chunks = [1, 0, 100, 70_000, 3 << 20, ...Array(300).fill(7)].map((n) => randomBytes(n));

for (const transports of ['shm', 'tcp']) {
  test(`${transports}: a stream carries a pipeline there and back, beside other tags`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const [near, far] = [peer.stream({ tag: 5 }), back.stream({ tag: 5 })];
    await peer.send(Buffer.from('aside'), { tag: 6 });
    const [echo] = await Promise.all([
      buffer(near),
      pipeline(Readable.from(chunks), near),
      pipeline(far, far),
    ]);
    t.true(echo.equals(Buffer.concat(chunks)));
    t.is((await back.receive()).data.toString(), 'aside');
  });

  test(`${transports}: a reader may close as soon as it has the end`, async (t) => {
    const { owner, peer, back } = await pair(t, { transports });
    const reading = buffer(back.stream()).finally(() => owner.close());
    await pipeline(Readable.from(chunks), peer.stream());
    t.true((await reading).equals(Buffer.concat(chunks)));
  });

  test(`${transports}: a writer may close as soon as its stream has finished`, async (t) => {
    const { user, peer, back } = await pair(t, { transports });
    const reading = buffer(back.stream());
    await pipeline(Readable.from(chunks), peer.stream());
    await user.close();
    t.true((await reading).equals(Buffer.concat(chunks)));
  });
}

test("a stream leaves a put's failure for flush to report", async (t) => {
  const { peer, region, remote } = await attached(t, 8);
  await region.free();
  void remote.put(Buffer.alloc(8));
  await pipeline(['text'], peer.stream());
  await t.throwsAsync(peer.flush(), code('STALE_KEY'));
});

test('a stream that nobody reads holds its writer back, and not other tags', async (t) => {
  const { peer, back } = await pair(t);
  const stream = peer.stream();
  for (let i = 0; i < 400; i++) stream.write(Buffer.alloc(32 << 10));
  stream.end();
  await sleep(20);
  await peer.send(Buffer.from('aside'), { tag: 1 });
  t.is((await back.receive({ tag: 1 })).byteLength, 5);
  t.true(stream.writableLength > 8 << 20);
  t.is((await buffer(back.stream())).length, 400 * (32 << 10));
});

test('a peer that closes before the end is an error, never a short stream', async (t) => {
  const { peer, back } = await pair(t);
  const reading = t.throwsAsync(buffer(back.stream()), code('CLOSED'));
  await new Promise((resolve) => peer.stream().write('half', resolve));
  await peer.close();
  await reading;
});

test.serial('a destroyed stream takes no later message, and leaves its peer open', async (t) => {
  const warned = warnings(t);
  const { peer, back } = await pair(t);
  const stream = back.stream().resume();
  await sleep(1);
  await once(stream.destroy(), 'close');
  await peer.send(Buffer.from('later'));
  t.is((await back.receive()).data.toString(), 'later');
  t.deepEqual(warned, []);
});

for (const [when, sent] of [
  ['at once', []],
  ['midway', chunks],
]) {
  test.serial(
    `a source that fails ${when} fails the reader, and the tag serves again`,
    async (t) => {
      const { peer, back } = await pair(t);
      function* failing() {
        yield* sent;
        throw new Error('no such file');
      }
      await Promise.all([
        t.throwsAsync(pipeline(failing(), peer.stream()), { message: 'no such file' }),
        t.throwsAsync(buffer(back.stream()), code('ABORTED')),
      ]);
      for (const [from, to] of [
        [peer, back],
        [back, peer],
      ]) {
        const [read] = await Promise.all([buffer(to.stream()), pipeline(['again'], from.stream())]);
        t.is(read.toString(), 'again');
      }
    },
  );
}

for (const [when, accepted] of [
  ['at once', 0],
  ['midway', 3],
]) {
  test(`a reader that fails ${when} fails the writer, and the tag serves again`, async (t) => {
    const { peer, back } = await pair(t);
    function* endless() {
      for (;;) yield chunks[3];
    }
    let count = 0;
    const disk = new Writable({
      write: (_, __, done) => done(count++ < accepted ? null : new Error('disk full')),
    });
    const reading = t.throwsAsync(pipeline(back.stream(), disk), { message: 'disk full' });
    if (accepted === 0) {
      await sleep(1);
      disk.destroy(new Error('disk full'));
      await reading;
    }
    await Promise.all([
      reading,
      t.throwsAsync(pipeline(endless(), peer.stream()), code('ABORTED')),
    ]);
    const [read] = await Promise.all([buffer(back.stream()), pipeline(['again'], peer.stream())]);
    t.is(read.toString(), 'again');
  });
}
