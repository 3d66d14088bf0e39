// A bare socket to a listener that the test has opened.
import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { folder } from '../api/pair.js';

export const SECRET = 'open sesame, 0123456789';
export const PREAMBLE = Buffer.from('HAWSER\x01\x00');

export function frame(type, payload, length = payload.length) {
  return Buffer.concat([Buffer.from(Uint32Array.of(length, type).buffer), Buffer.from(payload)]);
}

export const step = (value) => frame(1, JSON.stringify(value));

/** Each gives a place for `connect`, and the bytes that a caller starts with there. */
export const doors = {
  async path(t, context) {
    const place = { path: join(folder(t), 'socket') };
    await context.listen(place, { secret: SECRET });
    return { place, opening: Buffer.alloc(0) };
  },
  async port(t, context) {
    const host = '127.0.0.1';
    const { port } = await context.listen({ host, port: 0 }, { secret: SECRET });
    return { place: { host, port }, opening: PREAMBLE };
  },
};

/** `heard` gives all that the listener said, once it has hung up. */
export async function call(t, place, bytes) {
  const socket = net.connect(place).on('error', () => {});
  t.teardown(() => socket.destroy());
  const chunks = [];
  socket.on('data', (chunk) => chunks.push(chunk));
  const heard = new Promise((resolve) => socket.on('close', () => resolve(Buffer.concat(chunks))));
  await once(socket, 'connect');
  socket.write(bytes);
  return { socket, heard };
}

/** Listens at `from`, and passes each connection on to `to`, starting with `opening`. `said` is what the first one said. */
export async function relay(t, from, to, opening = Buffer.alloc(0)) {
  const said = [];
  let first;
  const server = net.createServer((near) => {
    first ??= near;
    const far = net.connect(to);
    t.teardown(() => [near, far].forEach((socket) => socket.destroy()));
    for (const socket of [near, far]) socket.on('error', () => {});
    far.write(opening);
    near.on('data', (chunk) => near === first && said.push(chunk)).pipe(far);
    let skip = opening.length;
    far.on('close', () => near.end());
    far.on('data', (chunk) => {
      near.write(chunk.subarray(skip));
      skip = Math.max(0, skip - chunk.length);
    });
  });
  t.teardown(() => server.close());
  await once(server.listen(from), 'listening');
  return { said, place: from.path ? from : { ...from, port: server.address().port } };
}

/** Ends the test unless the next peer that the owner gets is this user, and they can talk. */
export async function admitsOnly(t, owner, user, place) {
  const peer = await user.connect(place, { secret: SECRET, name: 'honest' });
  const back = await owner.accept();
  t.is(back.name, 'honest');
  await peer.send(Buffer.from('hello'));
  t.is((await back.receive()).data.toString(), 'hello');
  await peer.close();
}
