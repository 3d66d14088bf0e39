// Commands that move bytes. Few are awaited, so that they overlap wherever the promises allow it.
import assert from 'node:assert/strict';
import { anySide, attach, pick } from './model-lifetimes.js';
import { rangeOf } from './model-world.js';
import { pattern, shuffled } from './pattern.js';
import { Store } from './store.js';

/** Messages have the tags below this. */
export const TAGS = 3;
export const MESSAGE_SIZES = [0, 1, 8, 150, 201, 9000, 30_000, 70_001, 300_000];

export const storeAt = (world, index, roll, size, exportable) =>
  new Store(world.contexts[index], world.subject.device, roll(5), size, exportable);

/** Gives an attachment that should serve. Having met one that should not, it checks the refusal. */
export async function choose(world, roll, write, attempt) {
  if (world.remotes.every(({ key, detached }) => key.stale || detached)) await attach(world, roll);
  const attached = pick(world.remotes, roll);
  if (attached === undefined) return undefined;
  const { key, side, remote, detached } = attached;
  const denied = write && key.access === 'read';
  if (!denied && !key.stale && !detached) return { side, remote, entry: key.entry };
  const codes = [denied && 'ACCESS_DENIED', key.stale && 'STALE_KEY', detached && 'CLOSED'];
  const expected = ({ code }) => codes.includes(code.slice('HAWSER_'.length));
  await assert.rejects(attempt(remote), expected);
  if (attempt === tryPut && !denied) await assert.rejects(side.peer.flush(), expected);
  if (!denied) world.remotes.splice(world.remotes.indexOf(attached), 1);
  return undefined;
}

export const tryPut = (remote) => remote.put(Uint8Array.of(1));
export const tryGet = (remote) => remote.get(new Uint8Array(1));

export function spanIn({ bytes: { length } }, roll) {
  const size = 1 + roll(Math.min(length, pick([8, 300, 20_000, length, length], roll)));
  return [roll(length - size + 1), size];
}

/** Pairs of offsets in a local store and in the region, and the call that moves them. */
function layout(entry, roll, verb, paged) {
  if (!paged) {
    const [offset, size] = spanIn(entry, roll);
    return {
      size,
      pieces: [[0, offset, size]],
      call: (remote, data) => remote[verb](data, offset),
    };
  }
  const pageBytes = Math.min(entry.bytes.length, pick([8, 100, 4096, 65_536], roll));
  const total = Math.min(Math.floor(entry.bytes.length / pageBytes), 500);
  const far = shuffled(roll(1000), total).slice(0, 1 + roll(total));
  const near = shuffled(roll(1000), far.length);
  const [from, to] = verb === 'put' ? [near, far] : [far, near];
  return {
    size: far.length * pageBytes,
    pieces: Array.from(far, (page, i) => [near[i] * pageBytes, page * pageBytes, pageBytes]),
    call: (remote, data) => remote[`${verb}Pages`](data, { pageBytes, from, to }),
  };
}

const transfer = (verb, paged) => async (world, roll) => {
  const write = verb === 'put';
  const { side, remote, entry } = (await choose(world, roll, write, write ? tryPut : tryGet)) ?? {};
  if (side === undefined) return;
  const { size, pieces, call } = layout(entry, roll, verb, paged);
  const start = Math.min(...pieces.map(([, far]) => far));
  const end = Math.max(...pieces.map(([, far, length]) => far + length));
  const range = rangeOf(entry, start, end - start, write);
  await world.makeWayFor(range, side);
  const store = storeAt(world, side.from, roll, size);
  const bytes = write ? pattern(roll(1000), size) : new Uint8Array(size);
  if (write) await store.fill(bytes);
  for (const [near, far, length] of pieces) {
    if (write) entry.bytes.set(bytes.subarray(near, near + length), far);
    else bytes.set(entry.bytes.subarray(far, far + length), near);
  }
  const done = call(remote, store.data)
    .then(() => (write ? store.scribble() : store.holds(bytes, 'a get')))
    .then(() => store.free());
  done.catch(() => {});
  side.transfers.push({ ...range, epoch: side.epoch, done });
};

const ATOMICS = {
  fetchAdd: 'add',
  fetchAnd: 'and',
  fetchOr: 'or',
  fetchXor: 'xor',
  swap: 'exchange',
  compareSwap: 'compareExchange',
};

async function atomic(world, roll) {
  const { side, remote, entry } = (await choose(world, roll, true, (r) => r.swap(0, 1))) ?? {};
  if (side === undefined) return;
  const [Type, cast] = roll(2) === 0 ? [Int32Array, Number] : [BigInt64Array, BigInt];
  const width = Type.BYTES_PER_ELEMENT;
  const offset = width * roll(entry.bytes.length / width);
  await world.makeWayFor(rangeOf(entry, offset, width, true), side);
  const word = new Type(entry.bytes.buffer, entry.bytes.byteOffset + offset, 1);
  const name = pick(Object.keys(ATOMICS), roll);
  const values = [cast(roll(2 ** 31) - 2 ** 30)];
  if (name === 'compareSwap') values.unshift(roll(2) === 0 ? word[0] : cast(1));
  assert.equal(await remote[name](offset, ...values), Atomics[ATOMICS[name]](word, 0, ...values));
}

async function send(world, roll) {
  const side = await anySide(world, roll);
  const [tag, bytes] = [roll(TAGS), pattern(roll(1000), pick(MESSAGE_SIZES, roll))];
  const store = await storeAt(world, side.from, roll, bytes.length).fill(bytes);
  const sent = side.peer
    .send(store.data, { tag, synchronous: roll(5) === 0 })
    .then(() => store.scribble())
    .then(() => store.free());
  sent.catch(() => {});
  side.messages.push({ tag, bytes, epoch: side.epoch, sent });
}

async function receive(world, roll) {
  const side = pick(
    world.sides.filter(({ receivable }) => receivable.length > 0),
    roll,
  );
  const into = roll(2) === 0 ? undefined : (size) => storeAt(world, side.to, roll, size);
  await side?.receive(roll(2) === 0 ? undefined : pick(side.receivable, roll).tag, into);
}

function fence(world) {
  for (const side of world.sides) {
    side.peer.fence();
    side.epoch++;
  }
}

export const operations = {
  put: transfer('put', false),
  get: transfer('get', false),
  putPages: transfer('put', true),
  getPages: transfer('get', true),
  atomic,
  send,
  receive,
  fence,
  flush: (world, roll) => pick(world.sides, roll)?.settle(),
  look: (world, roll) => world.regions.length > 0 && world.verify(pick(world.regions, roll)),
};
