import { randomBytes } from 'node:crypto';
import test from 'ava';
import { code, pair, warnings } from './pair.js';
import { stall } from './stall.js';
import { isPending, outlivesGrace } from './waiting.js';

/** More than may be on its way at once. */
const LARGE = 12 << 20;

/** The owner serves every request for this region itself, on shm too, and all go by one queue. */
async function setUp(t, transports) {
  warnings(t);
  const settings = { shm: { crossMemoryAttach: false }, tcp: { threads: 0 } };
  const sides = await pair(t, { transports, settings });
  const bytes = Buffer.alloc(LARGE + 64);
  const remote = await sides.peer.attach(sides.owner.register(bytes).export());
  return { ...sides, bytes, remote };
}

/** Gives up on a put that the owner has got and not yet served, and overwrites its source. */
async function abandonPut(t, { back, remote }) {
  const { reached, resume } = stall(t, back);
  const [source, giveUp] = [Buffer.alloc(100_000, 1), new AbortController()];
  const put = remote.put(source, 0, { signal: giveUp.signal });
  await reached;
  giveUp.abort();
  await t.throwsAsync(put, code('ABORTED'));
  source.fill(0xdd);
  return resume;
}

for (const transports of ['shm', 'tcp']) {
  test.serial(
    `${transports}: what times out behind a large put fails alone, and never starts`,
    async (t) => {
      const { peer, back, bytes, remote } = await setUp(t, transports);
      const { reached, resume } = stall(t, back);
      const data = randomBytes(LARGE);
      const large = remote.put(data);
      await reached;
      const [word, options] = [Buffer.alloc(8, 7), { timeout: 5 }];
      const ranges = { from: [0], to: [LARGE + 16], lengths: [8] };
      const late = [
        remote.put(word, LARGE, options),
        remote.putRanges(word, ranges, options),
        remote.get(word, LARGE, options),
        remote.fetchAdd(LARGE + 8, 1, options),
        peer.flush(options),
      ];
      await Promise.all(late.map((each) => t.throwsAsync(each, code('TIMEOUT'))));
      t.true(await outlivesGrace(peer));
      resume();
      await large;
      await t.throwsAsync(peer.flush(), code('TIMEOUT'));
      t.true(Buffer.concat([data, Buffer.alloc(64)]).equals(bytes));
      t.deepEqual(word, Buffer.alloc(8, 7));
      t.is(await remote.fetchAdd(LARGE + 8, 1), 0);
    },
  );

  test.serial(
    `${transports}: what times out behind a fence fails alone, and never starts`,
    async (t) => {
      const { peer, back, bytes, remote } = await setUp(t, transports);
      const { resume } = stall(t, back);
      const first = remote.put(Uint8Array.of(1));
      peer.fence();
      const last = remote.put(Uint8Array.of(3), 2);
      await t.throwsAsync(remote.put(Uint8Array.of(2), 1, { timeout: 5 }), code('TIMEOUT'));
      await t.throwsAsync(peer.send(Buffer.from('late'), { timeout: 5 }), code('TIMEOUT'));
      resume();
      await Promise.all([first, last, peer.send(Buffer.from('next'))]);
      await t.throwsAsync(peer.flush(), code('TIMEOUT'));
      t.deepEqual([...bytes.subarray(0, 3)], [1, 0, 3]);
      t.is((await back.receive()).data.toString(), 'next');
    },
  );

  test.serial(
    `${transports}: late answers are dropped, and go to no other operation`,
    async (t) => {
      const { user, peer, bytes, remote } = await setUp(t, transports);
      bytes.fill(5);
      const { reached, resume } = stall(t, peer);
      const giveUp = new AbortController();
      const options = { signal: giveUp.signal };
      const [buffer, region] = [Buffer.alloc(1 << 20), user.allocate(1 << 20)];
      const abandoned = [
        remote.fetchAdd(LARGE, 1, options),
        remote.get(buffer, 0, options),
        remote.get(region, 0, options),
      ];
      await reached;
      giveUp.abort();
      await Promise.all(abandoned.map((each) => t.throwsAsync(each, code('ABORTED'))));
      t.true(await outlivesGrace(peer));
      const next = remote.fetchAdd(LARGE, 1);
      resume();
      t.is(await next, 0x0505_0506);
      await peer.flush();
      t.false(buffer.some(Boolean) || region.bytes.some(Boolean));
    },
  );

  test.serial(`${transports}: an abandoned put lands before a later flush resolves`, async (t) => {
    const sides = await setUp(t, transports);
    const resume = await abandonPut(t, sides);
    const flushes = [sides.peer.flush(), sides.peer.flush()];
    t.deepEqual(await Promise.all(flushes.map((each) => isPending(each))), [true, true]);
    resume();
    await Promise.all([t.throwsAsync(flushes[0], code('ABORTED')), flushes[1]]);
    t.true(sides.bytes.subarray(0, 100_000).every((byte) => byte === 1));
  });

  test.serial(
    `${transports}: an abandoned put lands before what follows a later fence`,
    async (t) => {
      const sides = await setUp(t, transports);
      const { owner, peer, bytes, remote } = sides;
      // On shm this one is mapped, so nothing but the fence holds a put to it back.
      const flag = owner.allocate(4);
      const remoteFlag = await peer.attach(flag.export());
      const resume = await abandonPut(t, sides);
      peer.fence();
      const later = Promise.all([remoteFlag.put(Int32Array.of(1)), remote.put(Uint8Array.of(2))]);
      const flagged = flag.waitUntil(0, '==', 1);
      t.true(await isPending(flagged));
      resume();
      await flagged;
      t.is(bytes[99_999], 1);
      await later;
      await t.throwsAsync(peer.flush(), code('ABORTED'));
      t.is(bytes[0], 2);
    },
  );

  test.serial(
    `${transports}: a peer closes in order though an abandoned put is unanswered`,
    async (t) => {
      const sides = await setUp(t, transports);
      const resume = await abandonPut(t, sides);
      await t.throwsAsync(sides.peer.flush({ timeout: 5 }), code('TIMEOUT'));
      await sides.peer.close();
      resume();
      t.deepEqual(await Promise.all([sides.peer.closed, sides.back.closed]), [
        undefined,
        undefined,
      ]);
    },
  );
}
