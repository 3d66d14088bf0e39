import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { Actor } from '../../../test/actor.js';
import { open } from '../../hawser/dist/index.js';
import { eventually } from './rig.js';

async function openTcp(t, tcp = {}) {
  const context = await open({ transports: 'tcp', settings: { tcp } });
  t.teardown(() => context.close());
  return context;
}

async function attached(t, owner, region, tcp, access) {
  const user = await openTcp(t, tcp);
  const [peer] = await Promise.all([user.connect(owner.address), owner.accept()]);
  return { user, peer, remote: await peer.attach(region.export({ access })) };
}

const countersOf = (context) => context.stats().transports.tcp.counters;

function threadsHere() {
  const names = readdirSync('/proc/self/task').map((id) =>
    readFileSync(`/proc/self/task/${id}/comm`, 'utf8'),
  );
  return names.filter((name) => name.startsWith('hawser-tcp')).length;
}

for (const [owner, name] of ['listened', 'dialled'].entries()) {
  test.serial(
    `one-sided calls finish while an owner that ${name} holds its event loop`,
    async (t) => {
      const sides = [0, 1].map(() =>
        new Actor(new URL('agent-side.js', import.meta.url)).stopWith(t),
      );
      const [address] = await Promise.all(sides.map((side) => side.call('open', { threads: 2 })));
      await Promise.all([sides[0].call('meet'), sides[1].call('meet', address)]);
      const spinning = sides[owner].call('spin');
      for (const step of ['seeSpin', 'everything', 'wake']) await sides[1 - owner].call(step);
      await spinning;
      const moved = 12 * (64 + (64 << 10) + (8 << 20));
      t.like(await sides[owner].call('served'), { put: moved + 4, get: moved });
    },
  );
}

test.serial('explain says which routes the threads serve', async (t) => {
  const putOf = ({ routes }) => routes.find((r) => r.operation === 'put' && r.remote === 'host');
  for (const threads of [2, 0]) {
    const owner = await openTcp(t, { threads });
    const { peer } = await attached(t, owner, owner.allocate(8), { threads: 2 });
    await peer.attach(owner.register(new Uint8Array(8)).export());
    const explanation = peer.explain();
    const threaded = [explanation, ...explanation.regions].map((each) => putOf(each).threaded);
    t.deepEqual(threaded, [threads > 0 || undefined, threads > 0 || undefined, undefined]);
    t.is(/tcp +emulated by threads/.test(String(explanation)), threads > 0);
  }
});

test.serial('threads do not grow with peers, and end with the last rail', async (t) => {
  const owner = await openTcp(t, { threads: 2 });
  const region = owner.allocate(8);
  const users = [];
  for (let i = 0; i < 6; i++) users.push(await attached(t, owner, region, { threads: 1 }));
  t.deepEqual(countersOf(owner), { threads: 2, rails: 12 });
  t.is(threadsHere(), 2 + 6);
  for (const { peer } of users) await peer.close();
  await eventually(() => countersOf(owner).threads === 0);
  t.is(threadsHere(), 0);
});

test.serial('a peer that only sends short messages has no rail', async (t) => {
  const [a, b] = [await openTcp(t), await openTcp(t)];
  const [ours, theirs] = await Promise.all([a.connect(b.address), b.accept()]);
  await Promise.all([ours.send(randomBytes(100_000)), theirs.receive()]);
  for (const context of [a, b]) t.deepEqual(countersOf(context), { threads: 0, rails: 0 });
});

test.serial('long transfers get as many rails as the side with fewer threads has', async (t) => {
  const owner = await openTcp(t, { threads: 3 });
  const region = owner.allocate(8 << 20);
  const { user, remote } = await attached(t, owner, region, { threads: 5 });
  t.is(countersOf(user).rails, 1);
  await remote.put(user.allocate(8 << 20));
  await eventually(() => countersOf(user).rails >= 3);
  t.deepEqual([countersOf(user).rails, countersOf(owner).rails], [3, 4]);
});

for (const [name, ours, theirs] of [
  ['one side has no threads', { threads: 0 }, {}],
  ['TLS is on', { tlsKey: 'a key for tests' }, { tlsKey: 'a key for tests' }],
]) {
  test.serial(`the event loop serves where ${name}`, async (t) => {
    const owner = await openTcp(t, theirs);
    const [region, data] = [owner.allocate(5 << 20), randomBytes(5 << 20)];
    await (await attached(t, owner, region, ours)).remote.put(data);
    t.true(data.equals(region.bytes));
    t.is(countersOf(owner).rails, 0);
  });
}

test.serial("a registered buffer's bytes are relayed, by rails that its owner makes", async (t) => {
  const owner = await openTcp(t, { threads: 2 });
  const [bytes, data] = [Buffer.alloc(3 << 20), randomBytes(3 << 20)];
  const { user, remote } = await attached(t, owner, owner.register(bytes), { threads: 2 });
  t.is(countersOf(user).rails, 0);
  await remote.put(data);
  const back = user.allocate(data.length);
  await remote.get(back);
  t.true(data.equals(bytes) && data.equals(back.bytes));
  t.true(countersOf(owner).rails > 0);
});

test.serial('no put lands after a revoke, though the importer has not heard of it', async (t) => {
  const owner = await openTcp(t, { threads: 3 });
  const region = owner.allocate(16 << 20);
  const { user, peer } = await attached(t, owner, region, { threads: 3 });
  const source = user.allocate(region.byteLength);
  source.bytes.fill(1);
  for (let round = 0; round < 8; round++) {
    const key = region.export();
    const remote = await peer.attach(key);
    const puts = Promise.allSettled(Array.from({ length: 8 }, () => remote.put(source)));
    await region.waitUntil(round << 21, '!=', 0);
    await region.revoke(key);
    region.bytes.fill(0);
    for (const { reason } of await puts)
      t.is(reason?.code ?? 'HAWSER_STALE_KEY', 'HAWSER_STALE_KEY');
    t.false(Buffer.from(region.bytes.buffer).includes(1));
    await peer.flush().catch(() => {});
  }
});
