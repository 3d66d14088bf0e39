import test from 'ava';
import { call, eventually, joinByTcp, listen, never, serve, start } from './rig.js';

function record(socket) {
  const heard = { text: '', ended: false };
  socket.start({
    data: (bytes) => (heard.text += Buffer.from(bytes).toString()),
    end: () => (heard.ended = true),
    drain() {},
  });
  return heard;
}

for (const [name, values, host] of [
  ['IPv4', {}, '127.0.0.1'],
  ['IPv6', {}, '::1'],
  ['TLS', { tlsKey: 'a key for tests' }, '127.0.0.1'],
]) {
  test(`each direction of a control link over ${name} ends by itself`, async (t) => {
    const [a, b] = (await joinByTcp(t, values, host)).map((side) => side.link.socket);
    a.write(Buffer.from('question'));
    a.end();
    const [atA, atB] = [record(a), record(b)];
    await eventually(() => atB.ended);
    b.write(Buffer.from('answer'));
    b.end();
    await eventually(() => atA.ended);
    t.deepEqual([atB.text, atA.text], ['question', 'answer']);
  });
}

for (const [name, theirs, ours, message] of [
  ['another key', 'one', 'other', /handshake.*same tcp\.tlsKey/],
  ['no key', 'one', undefined, /requires TLS/],
  ['a key that the listener lacks', undefined, 'one', /does not use TLS/],
]) {
  test(`a caller with ${name} is told so, and never reaches core`, async (t) => {
    const { server, accepted } = await listen(t, { tlsKey: theirs });
    await t.throwsAsync(start({ tlsKey: ours }).network.connect('127.0.0.1', server.port, never), {
      code: 'HAWSER_ACCESS_DENIED',
      message,
    });
    t.deepEqual(accepted, []);
  });
}

test('an empty key is refused', (t) => {
  t.throws(() => start({ tlsKey: '' }), { code: 'HAWSER_CONFIG' });
});

test('a context listens at open only when a setting asks', (t) => {
  t.is(start().network.listenAtOpen, undefined);
  t.like(start({ port: 0 }).network.listenAtOpen, { port: 0 });
  t.deepEqual(start({ host: '::1' }).network.listenAtOpen, { host: '::1', port: 0 });
});

test('a listener advertises where it is bound, unless told otherwise', async (t) => {
  const { server } = await listen(t);
  t.like(server, { hosts: ['127.0.0.1'], advertisedPort: server.port });
  const behindNat = await listen(t, { advertisedHost: 'gate.example', advertisedPort: 7000 });
  t.like(behindNat.server, { hosts: ['gate.example'], advertisedPort: 7000 });
});

test('a port that is taken is named', async (t) => {
  const { port } = (await listen(t)).server;
  await t.throwsAsync(listen(t, {}, { host: '127.0.0.1', port }), {
    code: 'HAWSER_NO_RESOURCE',
    message: new RegExp(`127.0.0.1:${port}.*taken`),
  });
});

test('a closed port is unreachable', async (t) => {
  const { server, network } = await listen(t);
  server.close();
  const error = await t.throwsAsync(network.connect('127.0.0.1', server.port, never), {
    code: 'HAWSER_UNREACHABLE',
  });
  t.is(error.cause.code, 'ECONNREFUSED');
});

test('a server of another kind is named as such', async (t) => {
  const port = await serve(t, (socket) => socket.write('HTTP/1.1 400 Bad Request\r\n'));
  await t.throwsAsync(start().network.connect('127.0.0.1', port, never), {
    code: 'HAWSER_PROTOCOL',
    message: /not Hawser/,
  });
});

test('a signal ends the wait for a silent server', async (t) => {
  const controller = new AbortController();
  const port = await serve(t, () => controller.abort());
  await t.throwsAsync(start().network.connect('127.0.0.1', port, controller.signal), {
    code: 'HAWSER_ABORTED',
  });
});

test('a caller that speaks another protocol is dropped without an answer', async (t) => {
  const { server, accepted } = await listen(t);
  const { closed } = await call(t, server.port, 'GET / HTTP/1.1\r\n\r\n');
  t.is((await closed).length, 0);
  t.deepEqual(accepted, []);
});

for (const [stage, values, bytes] of [
  ['its preamble', {}, 'HAW'],
  ['its proof', {}, 'HAWSER\x01\x02abc'],
  ['bringing its watch connection', {}, `HAWSER\x01\x08${'t'.repeat(32)}`],
  ['bringing its control link', {}, `HAWSER\x01\x04${'t'.repeat(32)}`],
  ['the TLS handshake', { tlsKey: 'one' }, 'HAWSER\x01\x01'],
]) {
  test(`a caller that stalls in ${stage} is dropped at the deadline`, async (t) => {
    const { server, accepted } = await listen(t, { ...values, handshakeTimeout: 50 });
    const { closed } = await call(t, server.port, bytes);
    await closed;
    t.deepEqual(accepted, []);
  });
}

test('a control link and its watch connection are paired in either order, and end together', async (t) => {
  const { server, accepted } = await listen(t);
  for (const [i, flags] of [
    ['\x04', '\x08'],
    ['\x08', '\x04'],
  ].entries()) {
    const callers = [];
    for (const flag of flags)
      callers.push(await call(t, server.port, `HAWSER\x01${flag}${'t'.repeat(32)}`));
    await eventually(() => accepted.length === i + 1);
    t.false(callers.some(({ socket }) => socket.destroyed));
    accepted[i].destroy();
    await Promise.all(callers.map(({ closed }) => closed));
  }
});

test('idle callers are dropped oldest first, and do not keep a peer out', async (t) => {
  const { server, accepted, network } = await listen(t, { maxHandshakes: 3 });
  const idle = [await call(t, server.port), await call(t, server.port)];
  const socket = await network.connect('127.0.0.1', server.port, never);
  t.teardown(() => socket.destroy());
  await idle[0].closed;
  await eventually(() => accepted.length === 1);
  t.false(idle[1].socket.destroyed);
});
