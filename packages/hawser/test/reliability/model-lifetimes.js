// Commands that make and end things. Each takes the world and a source of choices.
import assert from 'node:assert/strict';
import { CONTEXTS, rangeOf } from './model-world.js';
import { Store } from './store.js';

const SIZES = [8, 64, 4096, 70_000, 300_000, 1_200_000];

export const pick = (items, roll) => items[roll(items.length || 1)];
const another = (index, roll) => (index + 1 + roll(CONTEXTS - 1)) % CONTEXTS;

export function anySide(world, roll) {
  const from = roll(CONTEXTS);
  return pick(world.sides, roll) ?? world.side(from, another(from, roll));
}

function allocate(world, roll) {
  const [owner, size] = [roll(CONTEXTS), pick(SIZES, roll)];
  const store = new Store(world.contexts[owner], world.subject.device, roll(3), size, true);
  const entry = {
    owner,
    store,
    region: store.region,
    bytes: new Uint8Array(new ArrayBuffer(size)),
  };
  world.regions.push(entry);
  return entry;
}

function subregion(world, roll) {
  const parent = pick(world.regions, roll) ?? allocate(world, roll);
  const words = parent.bytes.length / 8;
  const first = roll(words);
  const [offset, size] = [8 * first, 8 * (1 + roll(words - first))];
  const [region, bytes] = [
    parent.region.subregion(offset, size),
    parent.bytes.subarray(offset, offset + size),
  ];
  world.regions.push({ ...parent, parent, region, bytes });
}

function exportKey(world, roll) {
  const entry = pick(world.regions, roll) ?? allocate(world, roll);
  const access = roll(6) === 0 ? 'read' : 'read-write';
  const key = { entry, access, text: entry.region.export({ access }), stale: false };
  world.keys.push(key);
  return key;
}

export async function attach(world, roll) {
  const key = (roll(2) === 0 && pick(world.keys, roll)) || exportKey(world, roll);
  const side = await world.side(another(key.entry.owner, roll), key.entry.owner);
  if (key.stale) return assert.rejects(side.peer.attach(key.text), { code: 'HAWSER_STALE_KEY' });
  world.remotes.push({ side, key, remote: await side.peer.attach(key.text), detached: false });
}

async function detach(world, roll) {
  const attached = pick(world.remotes, roll);
  if (attached === undefined) return;
  await attached.remote.detach();
  attached.detached = true;
}

const settleAll = (world, entry) => world.makeWayFor(rangeOf(entry, 0, entry.bytes.length, true));

/** Transfers that a fence has made visible may have yet to hear so. */
async function beforeEnding(world, entry) {
  await settleAll(world, entry);
  await world.verify(entry);
}

async function revoke(world, roll) {
  const key = pick(world.keys, roll);
  if (key === undefined || !world.regions.includes(key.entry)) return;
  await beforeEnding(world, key.entry);
  await key.entry.region.revoke(key.text);
  key.stale = true;
}

function forget(world, gone) {
  world.regions = world.regions.filter((entry) => !gone(entry));
  for (const key of world.keys) key.stale ||= gone(key.entry);
}

export function forgetRegion(world, entry) {
  const within = (each) => each !== undefined && (each === entry || within(each.parent));
  forget(world, within);
}

async function free(world, roll) {
  const entry = pick(world.regions, roll);
  if (entry === undefined) return;
  await beforeEnding(world, entry);
  await entry.region.free();
  forgetRegion(world, entry);
}

async function closePeer(world, roll) {
  const side = pick(world.sides, roll);
  if (side !== undefined) await world.disconnect(side);
}

async function restart(world, roll) {
  const index = roll(CONTEXTS);
  for (const side of world.sides) if (side.from === index) await world.disconnect(side);
  for (const entry of world.regions) if (entry.owner === index) await world.verify(entry);
  await world.contexts[index].close();
  forget(world, ({ owner }) => owner === index);
  await world.open(index);
}

export const lifetimes = {
  allocate,
  subregion,
  export: exportKey,
  attach,
  detach,
  revoke,
  free,
  closePeer,
  restart,
};
