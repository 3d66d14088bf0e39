import test from 'ava';
import { start } from '../api/program.js';

/** Fails in many ways, and prints all that an application might log. */
async function blunder(open) {
  const { inspect } = await import('node:util');
  const { subscribe } = await import('node:diagnostics_channel');
  const { readFileSync } = await import('node:fs');
  const { randomUUID } = await import('node:crypto');
  const show = (thing) => console.log(inspect(thing, { depth: 20 }));
  const fails = (promise) => promise.then(() => process.exit(2), show);
  for (const name of ['peer', 'downgrade', 'operation', 'error']) subscribe(`hawser:${name}`, show);

  const [secret, tlsKey] = [randomUUID(), randomUUID()];
  const options = { settings: { tcp: { tlsKey } } };
  const [owner, user, plain] = [await open(options), await open(options), await open()];
  const listener = await owner.listen({ host: '127.0.0.1', port: 0 }, { secret });
  const place = { host: '127.0.0.1', port: listener.port };
  const [{ address }, region] = [owner, owner.allocate(8)];
  const key = region.export();
  await fails(user.connect(place, { secret: `${secret}?` }));
  await fails(plain.connect(place, { secret }));
  await fails(open({ settings: { tcp: { tlsKey: [tlsKey] } } }));
  const peer = await user.connect(listener.address);
  const remote = await peer.attach(key);
  for (const text of [address, key]) {
    for (const wrong of [text.slice(0, -1), [text], { text }]) {
      await fails(user.connect(wrong));
      await fails(peer.attach(wrong));
    }
    await fails(remote.put(text));
    await fails(remote.put(Buffer.alloc(1), text));
    await fails(peer.send([text]));
    await fails(peer.receive(text));
  }
  [owner, user, peer, region, remote, listener, peer.explain(), owner.stats()].forEach(show);
  await region.revoke(key);
  await fails(peer.attach(key));
  await fails(region.revoke(owner.allocate(8).export()));
  console.log(readFileSync('/proc/net/unix', 'utf8'), readFileSync('/proc/self/cmdline', 'utf8'));
  await Promise.all([owner.close(), user.close(), plain.close()]);

  const body = (text) => Buffer.from(text.split('.')[2], 'base64url');
  const hexes = [JSON.parse(body(address)).secret, body(key).toString('hex', 16)];
  const texts = [address.slice(0, 38), listener.address.slice(0, 38), key.slice(-30)];
  const bytes = [...hexes, Buffer.from(secret).toString('hex')];
  const spaced = bytes.map((hex) => hex.slice(0, 16).replace(/..\B/g, '$& '));
  console.log(JSON.stringify([secret, tlsKey, ...bytes, ...spaced, ...texts]));
}

test('no error, log, event, printed object or socket name holds a secret', async (t) => {
  const env = { NODE_DEBUG: 'hawser' };
  const { status, stdout, stderr } = await start(t, blunder, undefined, { env }).ended;
  t.is(status, 0, stderr);
  t.regex(stderr, /an incoming connection failed/);
  const lines = stdout.trimEnd().split('\n');
  const secrets = JSON.parse(lines.pop());
  const telling = [...lines, ...stderr.split('\n')].filter((line) =>
    secrets.some((secret) => line.includes(secret)),
  );
  t.deepEqual(telling, []);
});
