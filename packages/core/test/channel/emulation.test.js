// One channel's emulated requests, served by another's responder.
import { deepStrictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { Exposure } from '../../dist/channel/exposure.js';
import { encodeExtent, MAX_REQUESTS } from '../../dist/channel/requests.js';
import { HostBlock } from '../../dist/memory/block.js';
import { ViewPlace } from '../../dist/memory/places.js';
import { BufferAllocation } from '../../dist/memory/plain-memory.js';
import { Cancellation, UNSTOPPABLE } from '../../dist/progress/cancellation.js';
import { contiguous, planOf } from '../../dist/transfer/plans.js';
import { forAll } from '../fuzzing.js';
import { code, deliver, failure, stubChannels, stubLink, turn, watch } from '../stubs.js';

const SIZE = 4096;
const EXPOSURE = 2;
const blockOf = (bytes) => new HostBlock(new BufferAllocation(bytes, 0n));

function rig(access = 'read-write') {
  const [user, owner] = [stubChannels(stubLink()), stubChannels(stubLink())];
  const memory = Buffer.alloc(SIZE);
  const exposure = new Exposure({ place: blockOf(memory), offset: 0, byteLength: SIZE }, access, 0);
  owner.exposures.set(EXPOSURE, exposure);
  const carry = (from, to) => from.main.endpoint.take().forEach((each) => deliver(to.main, each));
  /** Carries packets both ways until the call settles. */
  async function served(promise) {
    for (const call = watch(promise); call.state === 'pending'; await turn()) {
      carry(user, owner);
      carry(owner, user);
    }
    return promise;
  }
  const port = user.main.emulation.port(EXPOSURE);
  return {
    user,
    owner,
    memory,
    exposure,
    port,
    carry,
    served,
    put: (bytes, offset = 0, guard = UNSTOPPABLE) =>
      port.write(new ViewPlace(bytes), contiguous(offset, 0, bytes.length), guard),
    get: (bytes, offset = 0, guard = UNSTOPPABLE) =>
      port.read(new ViewPlace(bytes), contiguous(0, offset, bytes.length), guard),
  };
}

const layouts = fc.integer({ min: 1, max: 600 }).chain((pageBytes) => {
  const pages = [...Array(Math.min(Math.floor(SIZE / pageBytes), 100)).keys()];
  return fc.tuple(fc.constant(pageBytes), fc.shuffledSubarray(pages, { minLength: 1 }));
});

test('pages of any size, in any order, land where they belong and come back', async (t) => {
  const run = async ([pageBytes, list]) => {
    const { memory, port, served } = rig();
    const pages = Uint32Array.from(list);
    const data = randomBytes(list.length * pageBytes);
    const [expected, back] = [Buffer.alloc(SIZE), Buffer.alloc(data.length)];
    list.forEach((page, i) =>
      data.copy(expected, page * pageBytes, i * pageBytes, (i + 1) * pageBytes),
    );
    const outward = planOf(list.length, pageBytes, 0, pages, 0, undefined);
    const inward = planOf(list.length, pageBytes, 0, undefined, 0, pages);
    await served(port.write(new ViewPlace(data), outward, UNSTOPPABLE));
    await served(port.read(new ViewPlace(back), inward, UNSTOPPABLE));
    deepStrictEqual([memory, back], [expected, data]);
  };
  await t.notThrowsAsync(forAll(60, layouts, run));
});

for (const [name, value, expected, after] of [
  ['add', -1, 0, 5],
  ['exchange', 9n, 0n, 9],
  ['and', 3, 0, 2],
  ['or', 1, 0, 7],
  ['xor', 3, 0, 5],
  ['compareExchange', 9, 6, 9],
  ['compareExchange', 9, 7, 6],
]) {
  test(`${name} of ${value} turns 6 into ${after}, and gives 6`, async (t) => {
    const { user, memory, served } = rig();
    memory[8] = 6;
    const atomic = user.main.emulation.atomic(EXPOSURE, 8, { name, value, expected }, UNSTOPPABLE);
    t.deepEqual([Number(await served(atomic)), memory.readInt32LE(8)], [6, after]);
  });
}

for (const [what, error, access, offset, exposed] of [
  ['under a read-only key', 'ACCESS_DENIED', 'read', 0, true],
  ['past the end', 'OUT_OF_RANGE', 'read-write', SIZE - 1, true],
  ['to memory that is no longer exposed', 'STALE_KEY', 'read-write', 0, false],
]) {
  test(`a put ${what} is refused, and writes nothing`, async (t) => {
    const { owner, memory, exposure, put, served } = rig(access);
    if (!exposed) owner.exposures.delete(EXPOSURE);
    await t.throwsAsync(served(put(Buffer.of(1, 1), offset)), code(error));
    t.deepEqual(
      [memory, exposure.requests.count, owner.link.error],
      [Buffer.alloc(SIZE), 0, undefined],
    );
  });
}

test('requests beyond the limit wait for answers', async (t) => {
  const { user, owner, put, served } = rig();
  const puts = Array.from({ length: MAX_REQUESTS + 10 }, () => put(Buffer.of(1)));
  t.is(user.main.endpoint.packets.length, MAX_REQUESTS);
  await served(Promise.all(puts));
  t.is(owner.link.error, undefined);
});

test('a put that is cancelled before it leaves never does, and gives its place up', async (t) => {
  const { user, memory, put, served } = rig();
  const controller = new AbortController();
  const guard = new Cancellation('put', controller);
  user.main.endpoint.room = 0;
  const puts = Array.from({ length: MAX_REQUESTS + 10 }, () => put(Buffer.of(1), 0, guard));
  const last = put(Buffer.of(2), 1);
  controller.abort();
  await Promise.all(puts.map((each) => t.throwsAsync(each, code('ABORTED'))));
  user.main.endpoint.room = Infinity;
  user.main.resume();
  await served(last);
  t.deepEqual([...memory.subarray(0, 2)], [0, 2]);
});

test('the answer to a cancelled get is dropped', async (t) => {
  const { user, memory, get, served } = rig();
  const controller = new AbortController();
  const target = Buffer.alloc(8);
  memory.fill(1);
  const got = get(target, 0, new Cancellation('get', controller));
  controller.abort();
  await t.throwsAsync(served(got), code('ABORTED'));
  t.deepEqual([target, user.link.error], [Buffer.alloc(8), undefined]);
});

for (const cancellable of [false, true]) {
  const verb = cancellable
    ? 'is not lent the memory of a call that can'
    : 'is lent the memory of a call that cannot';
  test(`a transport ${verb} be cancelled`, (t) => {
    const { user, port } = rig();
    const guard = cancellable ? new Cancellation('put', new AbortController()) : UNSTOPPABLE;
    void port.write(blockOf(Buffer.alloc(8)), contiguous(0, 0, 8), guard);
    void port.read(blockOf(Buffer.alloc(8)), contiguous(0, 0, 8), guard);
    const [put, get] = user.main.endpoint.take();
    t.is(put.lent, !cancellable);
    t.is(user.main.emulation.landReply(get.word, 8) !== undefined, !cancellable);
  });
}

test('an exposure is in use until its reply has left, or the channel has closed', async (t) => {
  const { user, owner, exposure, get, carry } = rig();
  owner.main.endpoint.room = 0;
  for (let i = 0; i < 2; i++) void get(Buffer.alloc(8));
  carry(user, owner);
  owner.main.endpoint.room = 1;
  owner.main.resume();
  t.is(exposure.requests.count, 1);
  owner.main.close(failure('CLOSED'));
  await turn();
  t.is(exposure.requests.count, 0);
});

test('closing the channel fails requests that are out, queued or waiting', async (t) => {
  const { user, put } = rig();
  user.main.endpoint.room = 1;
  const puts = Array.from({ length: MAX_REQUESTS + 1 }, () => put(Buffer.of(1)));
  user.main.close(failure('PEER_LOST'));
  await Promise.all(puts.map((each) => t.throwsAsync(each, code('PEER_LOST'))));
});

const extent = (pieceBytes) => encodeExtent(EXPOSURE, { count: 1, pieceBytes, offset: 0 });

for (const [what, packets] of [
  ['an answer to no request', [{ type: 'reply', word: 2, bytes: Buffer.alloc(8) }]],
  ['an answer of the wrong length', [{ type: 'reply', word: 1, bytes: Buffer.alloc(7) }]],
  ['a put without its bytes', [{ type: 'put', word: 1, bytes: extent(8) }]],
  ['a get that no packet can answer', [{ type: 'get', word: 1, bytes: extent(SIZE) }]],
  [
    'one request too many',
    Array(MAX_REQUESTS + 1).fill({ type: 'get', word: 1, bytes: extent(8) }),
  ],
]) {
  test(`${what} breaks the protocol`, (t) => {
    const { user, get } = rig();
    void get(Buffer.alloc(8));
    user.main.endpoint.room = 0;
    for (const packet of packets) {
      t.is(user.link.error, undefined);
      deliver(user.main, packet);
    }
    t.like(user.link.error, code('PROTOCOL'));
  });
}
