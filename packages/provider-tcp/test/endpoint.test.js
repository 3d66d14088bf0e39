import { randomBytes } from 'node:crypto';
import net from 'node:net';
import test from 'ava';
import { proof } from '../dist/preamble.js';
import {
  call,
  connectEndpoints,
  createEndpoints,
  eventually,
  joinByTcp,
  joinLocally,
  listen,
  never,
  recordingLink,
  serve,
  start,
} from './rig.js';

const CHANNEL_PREAMBLE = Buffer.from('HAWSER\x01\x02');
const tls = { tlsKey: 'a key for tests' };

/** Sends each way, more than the backlog holds, and says whether it all arrived intact. */
async function exchange(sides) {
  const { maxBytes } = sides[0].iface.capabilities.packets;
  const sizes = [0, 1, 8, 20_000, 70_000, ...Array(12).fill(maxBytes), 3];
  const sent = sizes.map((size) => randomBytes(size));
  for (const { endpoint, link } of sides) {
    for (const [i, bytes] of sent.entries()) {
      const { resumes } = link;
      if (endpoint.send(1, i, bytes, undefined, i % 2 === 0)) continue;
      await eventually(() => link.resumes > resumes);
      if (!endpoint.send(1, i, bytes)) return false;
    }
  }
  await eventually(() => sides.every(({ link }) => link.packets.length === sent.length));
  const intact = ({ word, bytes }, i) => word === i && bytes.equals(sent[i]);
  return sides.every(({ link }) => link.packets.every(intact) && link.failures.length === 0);
}

for (const [name, join] of [
  ['IPv4', (t) => joinByTcp(t)],
  ['IPv6', (t) => joinByTcp(t, {}, '::1')],
  ['TLS', (t) => joinByTcp(t, tls)],
  ['loopback', (t) => joinLocally(t)],
  ['loopback with TLS', (t) => joinLocally(t, tls)],
]) {
  const connected = async (t) => connectEndpoints(await createEndpoints(t, await join(t)));

  test.serial(`packets cross ${name} both ways, whole and in order`, async (t) => {
    t.true(await exchange(await connected(t)));
  });

  test.serial(`what was sent before close crosses ${name} ahead of the end`, async (t) => {
    for (const closer of [0, 1]) {
      const sides = await connected(t);
      const { endpoint, link } = sides[closer];
      const other = sides[1 - closer].link;
      for (const word of [1, 2, 3]) endpoint.send(1, word, new Uint8Array(8));
      endpoint.close();
      await eventually(() => other.failures.length > 0);
      t.is(other.packets.length, 3);
      t.is(other.failures[0].code, 'HAWSER_PEER_LOST');
      t.deepEqual(link.failures, []);
    }
  });
}

test('both the dialled and the accepted socket read without allocating', async (t) => {
  const sides = await connectEndpoints(await createEndpoints(t, joinLocally(t)));
  for (const [from, to] of [sides, sides.toReversed()]) {
    const buffers = [];
    to.link.deliver = (_type, _word, bytes) => buffers.push(bytes.buffer);
    for (const count of [1, 2]) {
      from.endpoint.send(1, 0, new Uint8Array(8));
      await eventually(() => buffers.length === count);
    }
    t.is(buffers[0], buffers[1]);
  }
});

test('one forwarded port carries the control link and the channels', async (t) => {
  const acceptor = await listen(t);
  let forwarded = 0;
  const gate = await serve(t, (outer) => {
    forwarded++;
    const inner = net.connect(acceptor.server.port, '127.0.0.1').on('error', () => {});
    outer.pipe(inner).pipe(outer);
    t.teardown(() => inner.destroy());
  });
  const dialler = start();
  const socket = await dialler.network.connect('127.0.0.1', gate, never);
  await eventually(() => acceptor.accepted.length === 1);
  const secret = randomBytes(32);
  dialler.link = recordingLink({ secret, dialled: true, socket });
  acceptor.link = recordingLink({ secret, dialled: false, socket: acceptor.accepted[0] });
  t.true(await exchange(await connectEndpoints(await createEndpoints(t, [dialler, acceptor]))));
  t.is(forwarded, 3);
});

test('a peer still connects if the listener closed before its endpoint was made', async (t) => {
  const sides = await joinByTcp(t);
  sides[1].server.close();
  t.true(await exchange(await connectEndpoints(await createEndpoints(t, sides))));
});

test('a closed listener waits for its channels, refuses new links, and frees its port', async (t) => {
  const sides = await createEndpoints(t, await joinByTcp(t));
  const { server, network } = sides[1];
  const place = { host: '127.0.0.1', port: server.port };
  server.close();
  await t.throwsAsync(network.connect(place.host, place.port, never), {
    code: 'HAWSER_UNREACHABLE',
  });
  const successor = network.listen(place, () => {});
  t.true(await exchange(await connectEndpoints(sides)));
  (await successor).close();
});

test('a loopback port is open only until its peer has connected', async (t) => {
  const [, b] = await connectEndpoints(await createEndpoints(t, joinLocally(t)));
  await t.throwsAsync(call(t, b.endpoint.address.details.port), { code: 'ECONNREFUSED' });
});

test("a caller with a wrong proof learns nothing and does not take the peer's place", async (t) => {
  const sides = await createEndpoints(t, joinLocally(t));
  const { port } = sides[1].endpoint.address.details;
  const wrong = proof(randomBytes(32), 'dial');
  const { closed } = await call(t, port, Buffer.concat([CHANNEL_PREAMBLE, wrong]));
  t.deepEqual(await closed, CHANNEL_PREAMBLE);
  t.true(await exchange(await connectEndpoints(sides)));
});

test('a server that only echoes is not taken for the peer', async (t) => {
  const [a] = await createEndpoints(t, joinLocally(t));
  const port = await serve(t, (socket) => socket.pipe(socket));
  await t.throwsAsync(a.endpoint.connect({ details: { port } }), { code: 'HAWSER_ACCESS_DENIED' });
});

test('frames that come with the proof are delivered', async (t) => {
  const [a, b] = await createEndpoints(t, joinLocally(t));
  const frame = Buffer.from([1, 0, 0, 9, 5, 0, 0, 0, 42]);
  const opening = (end) => Buffer.concat([CHANNEL_PREAMBLE, proof(a.link.secret, end), frame]);
  await call(t, b.endpoint.address.details.port, opening('dial'));
  await b.endpoint.connect({});
  const port = await serve(t, (socket) => socket.write(opening('accept')));
  await a.endpoint.connect({ details: { port } });
  await eventually(() => a.link.packets.length + b.link.packets.length === 2);
  for (const { link } of [a, b]) {
    t.deepEqual(link.packets, [{ type: 9, word: 5, bytes: Buffer.from([42]) }]);
  }
});

test('a local peer in another network namespace is refused with that reason', async (t) => {
  for (const { endpoint } of await createEndpoints(t, joinLocally(t))) {
    await t.throwsAsync(endpoint.connect({ details: { namespace: 'net:[1]' } }), {
      code: 'HAWSER_UNREACHABLE',
      message: /another network namespace/,
    });
  }
});

test('a malformed address is refused', async (t) => {
  for (const details of [{ port: '80' }, { port: 65536 }, { namespace: 1 }, null]) {
    const [a] = await createEndpoints(t, joinLocally(t));
    await t.throwsAsync(a.endpoint.connect({ details }), { code: 'HAWSER_PROTOCOL' });
  }
});

test('closing ends a pending connect, on either side', async (t) => {
  const port = await serve(t, () => {});
  for (const { endpoint } of await createEndpoints(t, joinLocally(t))) {
    const pending = endpoint.connect({ details: { port } });
    endpoint.close();
    await t.throwsAsync(pending, { code: 'HAWSER_CLOSED' });
  }
});

test('a peer that never comes is given up at the deadline', async (t) => {
  const port = await serve(t, () => {});
  for (const { endpoint } of await createEndpoints(t, joinLocally(t, { handshakeTimeout: 50 }))) {
    await t.throwsAsync(endpoint.connect({ details: { port } }), { code: 'HAWSER_TIMEOUT' });
  }
});
