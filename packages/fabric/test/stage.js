// What a scenario has to work with, in its own process.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { fabricAddon } from '@hawser/native';
import { open as openContext } from '../../hawser/dist/index.js';

export { assert };
export { rawAccess, trafficAcross } from './traffic.js';
export { setTimeout as sleep } from 'node:timers/promises';
export const hawser = new URL('../../hawser/dist/index.js', import.meta.url).href;

const warnings = [];
const contexts = [];
process.on('warning', ({ message }) => warnings.push(message));

export async function open(options) {
  contexts.push(await openContext(options));
  return contexts.at(-1);
}

/** For `pair`. */
const transports = process.env.SCENARIO_TRANSPORT ?? 'efa';

/** `peer` leads from the near context to the far one, and `back` the other way. */
export async function pair(options, farOptions = options) {
  const near = await open({ transports, ...options });
  const far = await open({ transports, ...farOptions });
  return { near, far, peer: await near.connect(far.address), back: await far.accept() };
}

export function log() {
  const { FAKE_LOG } = process.env;
  return existsSync(FAKE_LOG) ? readFileSync(FAKE_LOG, 'utf8').split('\n') : [];
}

let gaudiBuffers = 0;

/** Allocates, or for `synapse` wraps the next of the fake's buffers. */
export function region(context, memory, byteLength) {
  if (memory !== 'synapse') return context.allocate(byteLength, { memory });
  // The fake libfabric loads libSynapse, which logs its buffers.
  fabricAddon().fabricOffers('efa');
  const line = log().filter((each) => each.startsWith('gaudi'))[gaudiBuffers++];
  return context.wrap({ memory, address: BigInt(line.split(' ')[2]), byteLength });
}

export function pattern(seed, length) {
  return createHash('shake128', { outputLength: length }).update(String(seed)).digest();
}

export async function holds(place, bytes, what) {
  const found = Buffer.alloc(bytes.length);
  await place.read(found);
  assert.ok(found.equals(bytes), `${what} has the wrong bytes`);
}

/** From now on nothing leaves the fake NICs, or that one. With an errno, operations fail with that. */
export function cut(errno = 0, nic = -1, mischief = 'none') {
  const path = process.env.FAKE_FABRIC_CUT;
  const number = ['none', 'writes land late', 'sends are lost'].indexOf(mischief);
  writeFileSync(`${path}.new`, `${errno} ${nic} ${number}`);
  renameSync(`${path}.new`, path);
}
export const mend = () => rmSync(process.env.FAKE_FABRIC_CUT);

/** The code and message with which it fails, or `{ code: 'ok' }`. */
export async function outcome(attempt) {
  try {
    await attempt();
    return { code: 'ok' };
  } catch ({ code, message }) {
    return { code, message };
  }
}

/** As `[first size, protocol]`, with " staged" where that is so. */
export function sendRoutes(peer, kind) {
  return peer
    .explain()
    .routes.filter(({ source, local }) => source === 'region' && local === kind)
    .map(({ minBytes, protocol, staged }) => [minBytes, protocol + (staged ? ' staged' : '')])
    .filter(([, how], i, all) => how !== all[i - 1]?.[1]);
}

export async function finish(value) {
  await Promise.all(contexts.map((context) => context.close()));
  await setImmediate();
  console.log(JSON.stringify({ value, warnings }));
}
