// Commands that give up on an operation, or take away what it uses.
import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { anySide, forgetRegion, pick } from './model-lifetimes.js';
import {
  choose,
  MESSAGE_SIZES,
  spanIn,
  storeAt,
  TAGS,
  tryGet,
  tryPut,
} from './model-operations.js';
import { rangeOf } from './model-world.js';
import { expectBytes, pattern } from './pattern.js';

const codeOf = (promise) =>
  promise.then(
    () => undefined,
    ({ code }) => code,
  );

/** Starts an operation and gives it up soon, by a signal or a timeout. Gives the code if it failed. */
async function giveUp(roll, start) {
  const [controller, timed, delay] = [new AbortController(), roll(2) === 0, roll(3)];
  const outcome = codeOf(start(timed ? { timeout: delay } : { signal: controller.signal }));
  for (let turns = delay; turns > 0; turns--) await turn();
  controller.abort();
  const code = await outcome;
  assert.ok(code === undefined || code === (timed ? 'HAWSER_TIMEOUT' : 'HAWSER_ABORTED'), code);
  return code;
}

/** The range is undefined afterwards, so the model copies it. It must then stay as it is. */
async function abandonPut(world, roll) {
  const { side, remote, entry } = (await choose(world, roll, true, tryPut)) ?? {};
  if (side === undefined) return;
  const [offset, size] = spanIn(entry, roll);
  await world.makeWayFor(rangeOf(entry, offset, size, true));
  const bytes = pattern(roll(1000), size);
  const store = await storeAt(world, side.from, roll, size).fill(bytes);
  const code = await giveUp(roll, (options) => remote.put(store.data, offset, options));
  await store.scribble();
  await store.free();
  assert.equal(await codeOf(side.peer.flush()), code);
  const model = entry.bytes.subarray(offset, offset + size);
  if (code === undefined) return model.set(bytes);
  const actual = new Uint8Array(size);
  await entry.region.read(actual, offset);
  const mixed = actual.map((byte, i) => (byte === model[i] ? byte : bytes[i]));
  expectBytes(actual, mixed, 'an abandoned put, which may leave only old bytes and new');
  model.set(actual);
}

async function abandonGet(world, roll) {
  const { side, remote, entry } = (await choose(world, roll, false, tryGet)) ?? {};
  if (side === undefined) return;
  const [offset, size] = spanIn(entry, roll);
  await world.makeWayFor(rangeOf(entry, offset, size, false));
  const [store, later] = [storeAt(world, side.from, roll, size), pattern(roll(1000), size)];
  const code = await giveUp(roll, (options) => remote.get(store.data, offset, options));
  if (code === undefined) await store.holds(entry.bytes.subarray(offset, offset + size), 'a get');
  await store.fill(later);
  await side.peer.flush();
  await store.holds(later, 'the target of a get that had settled');
  await store.free();
}

/** Nothing takes its tag meanwhile, so it is withdrawn, and no later receive may find it. */
async function abandonSend(world, roll) {
  const side = await anySide(world, roll);
  const store = storeAt(world, side.from, roll, pick(MESSAGE_SIZES, roll));
  const send = (options) =>
    side.peer.send(store.data, { ...options, tag: TAGS, synchronous: true });
  const code = await giveUp(roll, send);
  assert.notEqual(code, undefined);
  await store.free();
  assert.equal(await codeOf(side.peer.flush()), code);
}

/** If it fails, the message stays where it was. */
async function abandonReceive(world, roll) {
  const side = pick(world.sides, roll);
  const tag = roll(TAGS);
  if (side === undefined || side.handlers.has(tag)) return;
  const expected = side.messages.find((each) => each.tag === tag);
  const store = storeAt(world, side.to, roll, expected?.bytes.length ?? 8);
  const receive = (options) => side.back.peer.receive({ ...options, tag, into: store.data });
  if ((await giveUp(roll, receive)) === undefined) {
    await store.holds(side.take(tag).bytes, 'a message');
    await expected.sent;
  }
  await store.free();
}

/** Subscribes to a tag or unsubscribes, and lets a handler begin on what is queued. */
async function toggleHandler(world, roll) {
  const side = await anySide(world, roll);
  const tag = roll(TAGS);
  if (side.handlers.has(tag)) return side.unsubscribe(tag);
  side.subscribe(tag, roll(2) === 0);
  for (let turns = roll(4); turns > 0; turns--) await turn();
  if (roll(3) === 0) side.unsubscribe(tag);
}

/** A put is right or rejects when its source is freed under it. */
async function freeSource(world, roll) {
  const { side, remote, entry } = (await choose(world, roll, true, tryPut)) ?? {};
  if (side === undefined) return;
  const [offset, size] = spanIn(entry, roll);
  await world.makeWayFor(rangeOf(entry, offset, size, true));
  const bytes = pattern(roll(1000), size);
  const store = await storeAt(world, side.from, roll, size, true).fill(bytes);
  const put = remote.put(store.data, offset);
  await store.free();
  const successor = await storeAt(world, side.from, roll, size, true).fill(pattern(1000, size));
  await put;
  await side.peer.flush();
  await successor.free();
  entry.bytes.set(bytes, offset);
}

/** Frees a whole region under a put and a get. Neither may reach the memory that comes after it. */
async function freeTarget(world, roll) {
  const { side, remote, entry } = (await choose(world, roll, true, tryPut)) ?? {};
  if (side === undefined || entry.parent !== undefined) return;
  const size = entry.bytes.length;
  await world.makeWayFor(rangeOf(entry, 0, size, true));
  const back = new Uint8Array(size / 2);
  const put = codeOf(remote.put(pattern(roll(1000), size / 2), size / 2));
  const get = codeOf(remote.get(back));
  for (let turns = roll(3); turns > 0; turns--) await turn();
  await entry.region.free();
  forgetRegion(world, entry);
  const successor = storeAt(world, entry.owner, roll, size, true);
  for (const code of [await put, await get]) {
    assert.ok(code === undefined || code === 'HAWSER_STALE_KEY', code);
  }
  if ((await get) === undefined) expectBytes(back, entry.bytes.subarray(0, size / 2), 'a get');
  assert.equal(await codeOf(side.peer.flush()), await put);
  await successor.holds(new Uint8Array(size), 'a region made after a free');
  await successor.free();
}

export const interruptions = {
  abandonPut,
  abandonGet,
  abandonSend,
  abandonReceive,
  toggleHandler,
  freeSource,
  freeTarget,
};
