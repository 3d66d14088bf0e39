// One side of namespaces.test.js.
import { createHash, randomBytes } from 'node:crypto';
import * as hawser from '../../hawser/dist/index.js';

const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
const data = randomBytes(16 << 20);
let context, peer, region, remote;

export async function open({ transports = 'tcp', ...tcp }) {
  context = await hawser.open({ transports, settings: { tcp } });
}

export function offer() {
  region = context.allocate(data.length);
  return { address: context.address, key: region.export() };
}

export async function accept() {
  peer = await context.accept();
}

export async function attach({ address, key }) {
  peer = await context.connect(address);
  remote = await peer.attach(key);
}

export async function put() {
  await remote.put(data, 0);
  await peer.flush();
  return digest(data);
}

/** Leaves unacknowledged bytes on both the control link and the data connection. */
export async function putAndAttach({ key }) {
  const outcomes = await Promise.allSettled([put(), peer.attach(key)]);
  return outcomes.map(({ reason }) => reason?.code);
}

export function block(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

export const hash = () => digest(region.bytes);
export const close = () => peer.close();
export const closed = async () => (await peer.closed)?.code;
