// Eager messages that go straight from their source to the transport, and from there to a target.
import { randomBytes } from 'node:crypto';
import test from 'ava';
import { code, pair } from './pair.js';

const SIZE = 40_000;
const options = { transports: 'shm', settings: { core: { messageWindow: 3 * SIZE } } };

/** Counts the buffers of a message's size that are made from now on. */
function watchAllocations(t) {
  const seen = { count: 0 };
  for (const name of ['allocUnsafe', 'allocUnsafeSlow']) {
    const allocate = Buffer[name];
    Buffer[name] = (size) => ((seen.count += Number(size === SIZE)), allocate(size));
    t.teardown(() => (Buffer[name] = allocate));
  }
  return seen;
}

test.serial('a receive with a target needs no buffer, made before or after its send', async (t) => {
  const { owner, peer, back } = await pair(t, options);
  const region = owner.allocate(SIZE + 9).subregion(8, SIZE + 1);
  const view = Buffer.alloc(SIZE + 9).subarray(8);
  const allocations = watchAllocations(t);
  // More than the window holds, so each must give its credit back.
  for (const receiver of [back, owner]) {
    for (const into of [view, region]) {
      const bytes = into === view ? view : region.bytes;
      for (const early of receiver === back ? [true, false] : [true]) {
        const sent = randomBytes(SIZE);
        const before = early && receiver.receive({ into });
        await peer.flush();
        void peer.send(sent, { tag: 5 });
        const { data, ...rest } = await (before || receiver.receive({ into, tag: 5 }));
        t.deepEqual(rest, { peer: back, tag: 5, byteLength: SIZE });
        t.true(into === view ? data.equals(sent) : data === region);
        t.true(Buffer.concat([sent, Buffer.of(0)]).equals(bytes));
      }
    }
  }
  t.is(allocations.count, 0);
  t.like(owner.stats().transports.shm, {
    operations: { receive: 6 },
    bytes: { receive: 6 * SIZE },
  });

  await Promise.all([back.receive(), peer.send(randomBytes(SIZE))]);
  t.is(allocations.count, 1, 'a receive without a target does need one');
});

test('a target that is too small, freed or transferred leaves the message to the next', async (t) => {
  const { owner, peer, back } = await pair(t, options);
  const [small, freed] = [Buffer.alloc(SIZE - 1), owner.allocate(SIZE)];
  const [gone, into] = [new Uint8Array(SIZE), Buffer.alloc(SIZE)];
  const refusals = [
    t.throwsAsync(back.receive({ into: small }), code('TRUNCATED')),
    t.throwsAsync(back.receive({ into: freed }), code('CLOSED')),
    t.throwsAsync(back.receive({ into: gone })),
  ];
  const received = back.receive({ into });
  await freed.free();
  structuredClone(gone.buffer, { transfer: [gone.buffer] });
  await Promise.all([peer.send(Buffer.alloc(SIZE, 1)), received, ...refusals]);
  t.false(small.includes(1) || into.includes(0));
});

test('sends that queued behind a full ring keep their order, or fail if their source has gone', async (t) => {
  const { peer, back } = await pair(t, {
    transports: 'shm',
    settings: { shm: { ringSize: 4096 } },
  });
  const sources = Array.from({ length: 40 }, (_, i) => new Uint8Array(500).fill(i));
  const aborted = new AbortController();
  const sends = sources.map((source, i) => peer.send(source, i === 31 ? aborted : undefined));
  structuredClone(sources[30].buffer, { transfer: [sources[30].buffer] });
  aborted.abort();
  const failures = (await Promise.allSettled(sends)).flatMap(({ reason }, i) =>
    reason ? [[i, reason.code]] : [],
  );
  t.deepEqual(failures, [
    [30, 'HAWSER_INVALID_ARGUMENT'],
    [31, 'HAWSER_ABORTED'],
  ]);
  await t.throwsAsync(peer.flush());
  for (const source of sources.toSpliced(30, 2)) t.true((await back.receive()).data.equals(source));
});

test('a short region is sent from its own offset within the call, unless it is freed', async (t) => {
  const { user, peer, back } = await pair(t, options);
  const whole = user.allocate(6);
  whole.bytes.set([1, 2, 3, 4, 5, 6]);
  const part = whole.subregion(2, 3);
  void peer.send(part);
  t.is(user.stats().transports.shm.operations.send, 1);
  t.deepEqual([...(await back.receive()).data], [3, 4, 5]);
  await part.free();
  await t.throwsAsync(peer.send(part), code('CLOSED'));
});
