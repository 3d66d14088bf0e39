import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import test from 'ava';
import { pair } from './pair.js';

const PART = 300_000;

/** Sends the source, checks that it arrives, and gives the protocol that it took. */
async function protocolOf(t, { user, peer, back }, source) {
  const bytes = randomBytes(source.byteLength);
  await source.write(bytes);
  const counts = () => user.stats().transports.shm.protocols;
  const before = counts();
  const [, { data }] = await Promise.all([peer.send(source), back.receive()]);
  t.true(bytes.equals(data));
  return Object.keys(before).find((name) => counts()[name] > before[name]);
}

function mappingsOf(byteLength) {
  const ranges = readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) ...s /gm);
  const sizes = [...ranges].map(([, start, end]) => parseInt(end, 16) - parseInt(start, 16));
  return sizes.filter((size) => size >= byteLength).length;
}

test.serial('a peer with no key into a pool is sent a part, and maps none of it', async (t) => {
  const sides = await pair(t, { transports: 'shm' });
  const pool = sides.user.allocate(64 << 20);
  const before = mappingsOf(pool.byteLength);
  t.is(await protocolOf(t, sides, pool.subregion(4096, PART)), 'long-cts');
  t.is(mappingsOf(pool.byteLength), before);
  await sides.back.attach(pool.export());
  t.is(mappingsOf(pool.byteLength), before + 1);
});

test.serial(
  'a part is read directly only by a peer that has attached a key into its pool',
  async (t) => {
    const sides = await pair(t, { transports: 'shm' });
    const { user, owner, back } = sides;
    const [pool, other] = [user.allocate(4 * PART), user.allocate(PART)];
    const part = pool.subregion(PART, PART);
    const key = pool.subregion(0, 8).export();
    await back.attach(other.export());
    t.is(await protocolOf(t, sides, other), 'long-read');
    t.is(await protocolOf(t, sides, part), 'long-cts');
    await back.attach(key);
    t.is(await protocolOf(t, sides, part), 'long-read');

    const [peer, second] = await Promise.all([user.connect(owner.address), owner.accept()]);
    t.is(await protocolOf(t, { user, peer, back: second }, part), 'long-cts');
  },
);

test.serial('a peer that has let go of its key is no longer lent parts of the pool', async (t) => {
  const sides = await pair(t, { transports: 'shm' });
  const { user, back } = sides;
  const pool = user.allocate(4 * PART);
  await (await back.attach(pool.subregion(0, 8).export())).detach();
  // This follows the news of the detach on the control link.
  await back.attach(user.allocate(8).export());
  t.is(await protocolOf(t, sides, pool.subregion(PART, PART)), 'long-cts');
});

test.serial('a peer whose key was revoked is no longer lent parts of the pool', async (t) => {
  const sides = await pair(t, { transports: 'shm' });
  const { user, back } = sides;
  const pool = user.allocate(4 * PART);
  const key = pool.export();
  await back.attach(key);
  t.is(await protocolOf(t, sides, pool.subregion(PART, PART)), 'long-read');
  await pool.revoke(key);
  t.is(await protocolOf(t, sides, pool.subregion(2 * PART, PART)), 'long-cts');
});

test.serial("a mapping of one peer's memory is copied to another, and not lent", async (t) => {
  const sides = await pair(t, { transports: 'shm' });
  const mapped = await (await sides.peer.attach(sides.owner.allocate(PART).export())).map();
  t.is(await protocolOf(t, sides, mapped), 'long-cts');
});
