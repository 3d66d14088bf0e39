import { inspect } from 'node:util';
import test from 'ava';
import { flakyProvider } from './flaky.js';
import { attached, published, warnings } from './pair.js';

const SECRET = 'correct horse battery staple';

/** The paths to all that a logger reaches if it ignores `toJSON`, and takes every enumerable field. */
function walk(value, path = '', depth = 0) {
  if (typeof value === 'string') return [`${path}=${value}`];
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [path];
  if (depth > 4) return [`${path} goes on`];
  const inner = value instanceof Error ? { cause: value.cause, ...value } : value;
  return Object.entries(inner).flatMap(([key, each]) => walk(each, `${path}.${key}`, depth + 1));
}

function showsLittle(t, name, value, secrets) {
  const paths = walk(value);
  t.true(paths.length <= 12, `${name} has ${paths.join(', ')}`);
  for (const text of [paths.join(), JSON.stringify(value), inspect(value, { depth: 10 })]) {
    t.false(text.includes('goes on'), `${name}: ${text}`);
    for (const secret of secrets) t.false(text.includes(secret), `${name} shows a secret: ${text}`);
  }
}

const plain = (value) => JSON.parse(JSON.stringify(value));

for (const transports of ['shm', 'tcp']) {
  test.serial(`${transports}: public objects give a few plain fields, and no secret`, async (t) => {
    const { user, owner, peer, back, region, remote } = await attached(t, 64, { transports });
    const listener = await owner.listen({ host: '127.0.0.1', port: 0 }, { secret: SECRET });
    const named = await user.connect(listener.address, { name: 'worker' });
    await peer.send(Uint8Array.of(1), { tag: 3 });
    await peer.send(Uint8Array.of(1), { tag: 4 });
    const [message, inRegion] = [await back.receive(), await owner.receive({ into: region })];
    const handled = new Promise((resolve) => back.onMessage(5, resolve));
    await peer.send(Uint8Array.of(1), { tag: 5 });

    const from = { id: back.id };
    const memory = { byteLength: 64, memory: 'host' };
    const data = plain(Buffer.of(1));
    const secrets = [SECRET, user.address, owner.address, listener.address, region.export()];
    for (const [name, value, expected] of [
      ['a context', owner, {}],
      ['a peer', named, { id: peer.id, name: 'worker' }],
      ['a remote region', remote, memory],
      ['a message', message, { peer: from, tag: 3, byteLength: 1, data }],
      ['a message in a region', inRegion, { peer: from, tag: 4, byteLength: 1, data: memory }],
      ["a handler's message", await handled, { peer: from, tag: 5, byteLength: 1, data }],
    ]) {
      t.deepEqual(plain(value), expected, name);
      showsLittle(t, name, value, secrets);
    }
    // A listener's JSON is a way to hand its address over.
    t.deepEqual(plain(listener), { address: listener.address, port: listener.port });
    t.is(inspect(listener), `Listener { port: ${listener.port} }`);
  });

  test.serial(
    `${transports}: errors and events give a few plain fields, and no secret`,
    async (t) => {
      const channels = ['peer', 'operation', 'error'].map((name) => published(t, `hawser:${name}`));
      const { user, owner, peer, back, region, remote } = await attached(t, 64, { transports });
      const [key, address] = [region.export(), owner.address];
      const listener = await owner.listen({ host: '127.0.0.1', port: 0 }, { secret: SECRET });
      await remote.put(Buffer.alloc(8));
      await peer.flush();
      await region.free();
      const failures = [
        () => remote.get(Buffer.alloc(8)),
        () => peer.attach(key),
        () => back.attach(key),
        () => peer.attach(address),
        () => user.connect(key),
        () => user.connect({ host: '127.0.0.1', port: listener.port }, { secret: `${SECRET}!` }),
        () => peer.send([key]),
        () => peer.send(owner),
        () => peer.send(listener),
        () => peer.receive({ timeout: 0 }),
        () => Promise.all([back.receive({ timeout: 60_000 }), peer.close()]),
        () => owner.close().then(() => user.connect(address)),
      ];
      const secrets = [SECRET, key, address, listener.address];
      for (const fail of failures) {
        const error = await t.throwsAsync(fail, { name: 'HawserError' }, `${fail}`);
        showsLittle(t, `${fail}`, error, secrets);
      }
      for (const events of channels) {
        t.true(events.length > 0);
        for (const event of events) showsLittle(t, 'an event', event, secrets);
      }
    },
  );
}

test.serial('a downgrade gives a few plain fields, and no secret', async (t) => {
  warnings(t);
  const events = published(t, 'hawser:downgrade');
  const { user, owner, remote } = await attached(t, 4096, flakyProvider().options);
  await remote.put(user.allocate(4096));
  t.deepEqual(Object.keys(events[0]), ['transport', 'occasion', 'reason']);
  showsLittle(t, 'the event', events[0], [user.address, owner.address]);
});
