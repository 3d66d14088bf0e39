import { randomBytes } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { tokens } from '@hawser/core/provider';
import { registerPlatform } from '../../native/dist/index.js';
import tcp from '../dist/index.js';

export const never = new AbortController().signal;
setMaxListeners(0, never);

/** What the provider registers in one context. `progress.inflow` is what it last asked to have watched. */
export function start(values = {}) {
  const progress = { stir() {}, watch: (inflow) => (progress.inflow = inflow) };
  const parts = new Map([[tokens.progress, progress]]);
  const defaults = Object.entries(tcp.settings).map(([name, setting]) => [name, setting.default]);
  const container = {
    register: (token, { useValue, useFactory }) =>
      parts.set(token, useValue ?? useFactory(container)),
    resolve: (token) => parts.get(token),
    isRegistered: (token) => parts.has(token),
  };
  registerPlatform(container);
  tcp.register(container, { ...Object.fromEntries(defaults), ...values });
  const iface = parts.get(tokens.provider).open();
  return { network: parts.get(tokens.network), iface, progress };
}

/** Core's side of the contract, which records what it is told. */
export function recordingLink(facts = {}) {
  return {
    ...facts,
    packets: [],
    failures: [],
    resumes: 0,
    deliver(type, word, bytes, offset, length) {
      this.packets.push({
        type,
        word,
        bytes: Buffer.from(bytes.subarray(offset, offset + length)),
      });
    },
    land() {},
    handle() {},
    resume() {
      this.resumes++;
    },
    fail(error) {
      this.failures.push(error);
    },
  };
}

export async function eventually(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 10_000) throw new Error(`Never true: ${condition}`);
    await sleep(2);
  }
}

/** A listener, and the control links that it has accepted. */
export async function listen(t, values = {}, place = { host: '127.0.0.1', port: 0 }) {
  const side = start(values);
  const accepted = [];
  const server = await side.network.listen(place, (socket) => accepted.push(socket));
  t.teardown(() => {
    server.close();
    for (const socket of accepted) socket.destroy();
  });
  return { ...side, server, accepted };
}

/** Two sides joined by a TCP control link. */
export async function joinByTcp(t, values = {}, host = '127.0.0.1') {
  const acceptor = await listen(t, values, { host, port: 0 });
  const dialler = start(values);
  const socket = await dialler.network.connect(host, acceptor.server.port, never);
  t.teardown(() => socket.destroy());
  await eventually(() => acceptor.accepted.length === 1);
  return withLinks(dialler, socket, acceptor, acceptor.accepted[0]);
}

/** Two sides as if joined by a Unix socket, which the provider only looks at. */
export function joinLocally(t, values = {}) {
  // A real control link would keep the process alive.
  const timer = setInterval(() => {}, 1000);
  t.teardown(() => clearInterval(timer));
  return withLinks(start(values), { locality: 'local' }, start(values), { locality: 'local' });
}

function withLinks(dialler, dialledSocket, acceptor, acceptedSocket) {
  const secret = randomBytes(32);
  return [
    { ...dialler, link: recordingLink({ secret, dialled: true, socket: dialledSocket }) },
    { ...acceptor, link: recordingLink({ secret, dialled: false, socket: acceptedSocket }) },
  ];
}

export async function createEndpoints(t, sides) {
  for (const side of sides) side.endpoint = await side.iface.createEndpoint(side.link);
  t.teardown(() => sides.forEach((side) => side.endpoint.close()));
  return sides;
}

export async function connectEndpoints([a, b]) {
  const carried = (side) => JSON.parse(JSON.stringify(side.endpoint.address));
  await Promise.all([a.endpoint.connect(carried(b)), b.endpoint.connect(carried(a))]);
  return [a, b];
}

/** A bare connection to one of our own listeners. */
export async function call(t, port, bytes) {
  const socket = net.connect(port, '127.0.0.1').on('error', () => {});
  t.teardown(() => socket.destroy());
  const heard = [];
  socket.on('data', (chunk) => heard.push(chunk));
  const closed = new Promise((resolve) => socket.on('close', () => resolve(Buffer.concat(heard))));
  await once(socket, 'connect');
  if (bytes) socket.write(bytes);
  return { socket, closed };
}

/** A bare server on loopback. */
export async function serve(t, onSocket) {
  const server = net.createServer((socket) => {
    t.teardown(() => socket.destroy());
    onSocket(socket.on('error', () => {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  return server.address().port;
}
