import { randomBytes } from 'node:crypto';
import net from 'node:net';
import test from 'ava';
import { open } from '../../hawser/dist/index.js';
import { serve } from './rig.js';

const secret = 'a secret for tests';

async function openTcp(t, tcp = {}) {
  const context = await open({ transports: 'tcp', settings: { tcp } });
  t.teardown(() => context.close());
  return context;
}

/** Puts, gets and sends more than one packet holds. */
async function checkTransfers(t, owner, peer) {
  const accepted = await owner.accept();
  const data = randomBytes((5 << 20) + 3);
  const region = owner.allocate(data.length);
  const remote = await peer.attach(region.export());
  t.is(remote.transport, 'tcp');
  await remote.put(data, 0);
  await peer.flush();
  t.true(data.equals(region.bytes));
  const back = Buffer.alloc(data.length);
  await remote.get(back, 0);
  t.true(data.equals(back));
  const [, message] = await Promise.all([accepted.send(data), peer.receive()]);
  t.true(data.equals(message.data));
}

test.serial('contexts on one host move data over loopback', async (t) => {
  const [owner, other] = [await openTcp(t), await openTcp(t)];
  await checkTransfers(t, owner, await other.connect(owner.address));
});

for (const [name, host, tcp] of [
  ['an IPv4 port', '127.0.0.1', {}],
  ['an IPv6 port', '::1', {}],
  ['a port with TLS', '127.0.0.1', { tlsKey: 'a key for tests' }],
]) {
  test.serial(`contexts that meet at ${name} move data`, async (t) => {
    const [owner, other] = [await openTcp(t, tcp), await openTcp(t, tcp)];
    const { port } = await owner.listen({ host, port: 0 }, { secret });
    await checkTransfers(t, owner, await other.connect({ host, port }, { secret }));
  });
}

for (const [name, ours, theirs] of [
  ['the TLS keys differ', { tlsKey: 'one' }, { tlsKey: 'two' }],
  ['only the listener has a TLS key', { tlsKey: 'one' }, {}],
  ['only the caller has a TLS key', {}, { tlsKey: 'two' }],
]) {
  test.serial(`connect rejects, without waiting or retrying, when ${name}`, async (t) => {
    const patient = { handshakeTimeout: 60_000 };
    const owner = await openTcp(t, { ...ours, ...patient });
    const other = await openTcp(t, { ...theirs, ...patient });
    const { port } = await owner.listen({ host: '127.0.0.1', port: 0 }, { secret });
    const options = { secret, wait: true, timeout: 20_000 };
    await t.throwsAsync(other.connect({ host: '127.0.0.1', port }, options), {
      code: 'HAWSER_ACCESS_DENIED',
      message: /tcp\.tlsKey/,
    });
  });
}

test.serial("a listener's address leads to the advertised host and port", async (t) => {
  let forwarded = 0;
  const advertisedPort = await serve(t, (outer) => {
    forwarded++;
    const inner = net.connect(listener.port, '::1').on('error', () => {});
    outer.pipe(inner).pipe(outer);
  });
  const owner = await openTcp(t, { advertisedHost: '127.0.0.1', advertisedPort });
  const listener = await owner.listen({ host: '::1', port: 0 }, { secret });
  const other = await openTcp(t);
  await checkTransfers(t, owner, await other.connect(listener.address, { secret }));
  t.true(forwarded > 0);
});
