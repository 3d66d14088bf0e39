import { randomBytes } from 'node:crypto';
import test from 'ava';
import { code, opened, warnings } from './pair.js';
import { channelsOf } from './stall.js';
import { until } from './waiting.js';

/** With fewer, nobody is parked. */
const ACTIVE = 5;
const IDLE = 24;
const RING = 4096;
const BYTES = Buffer.alloc(8);
const options = {
  transports: 'shm',
  settings: { shm: { ringSize: RING, crossMemoryAttach: false } },
};

const isParked = (peer) => channelsOf(peer).link.doorbell.parked;

/** Many connections between two contexts. Some are kept active, and the rest are parked. */
async function crowd(t) {
  warnings(t);
  const [user, owner] = [await opened(t, options), await opened(t, options)];
  const join = () => Promise.all([user.connect(owner.address), owner.accept()]);
  const [active, idle] = [[], []];
  while (active.length < ACTIVE) active.push(await join());
  while (idle.length < IDLE) idle.push(await join());
  async function roundTrip(receiver) {
    for (const [near, far] of active) {
      await Promise.all([(receiver ?? far).receive({ tag: 7 }), near.send(BYTES, { tag: 7 })]);
      await Promise.all([near.receive(), far.send(BYTES)]);
    }
  }
  const parked = async (peers) => until(() => roundTrip().then(() => peers.every(isParked)));
  await parked(idle.flat());
  const [peer, back] = idle[0];
  return { user, owner, idle, peer, back, roundTrip, parked };
}

for (const call of ['peer.receive', 'context.receive']) {
  test.serial(`idle peers are not polled while another is served by ${call}`, async (t) => {
    const { owner, idle, roundTrip } = await crowd(t);
    let polls = 0;
    for (const { endpoint } of idle.flat().map((peer) => channelsOf(peer).main)) {
      for (const name of ['poll', 'deliverNext']) {
        const method = endpoint[name].bind(endpoint);
        endpoint[name] = (...given) => (polls++, method(...given));
      }
    }
    for (let i = 0; i < 50; i++) await roundTrip(call === 'context.receive' ? owner : undefined);
    t.is(polls, 0);
    await Promise.all([idle[0][1].receive(), idle[0][0].send(BYTES)]);
    t.true(polls > 0);
  });
}

test.serial(
  'a parked peer wakes for a receive, a handler and a receive from any peer',
  async (t) => {
    const { owner, peer, back, parked } = await crowd(t);
    const waits = [
      () => back.receive({ tag: 1 }),
      () => owner.receive({ tag: 1 }),
      () => new Promise((resolve) => back.onMessage(1, resolve)),
    ];
    for (const wait of waits) {
      const received = wait();
      await parked([peer, back]);
      await peer.send(BYTES, { tag: 1 });
      t.is((await received).peer, back);
    }
  },
);

test.serial('every parked peer wakes when all send at once', async (t) => {
  const { owner, idle } = await crowd(t);
  const received = Promise.all(idle.map(() => owner.receive()));
  for (const [peer] of idle) void peer.send(BYTES);
  t.is(new Set((await received).map(({ peer }) => peer)).size, IDLE);
});

test.serial('a parked peer wakes to serve a put, a get and an atomic', async (t) => {
  const { owner, peer, back, parked } = await crowd(t);
  const words = new Int32Array(new ArrayBuffer(8));
  const remote = await peer.attach(owner.register(words).export());
  await parked([peer, back]);
  await remote.put(Int32Array.of(5));
  await parked([peer, back]);
  t.is(await remote.fetchAdd(0, 1), 5);
  await parked([peer, back]);
  await remote.get(words.subarray(1));
  t.deepEqual([...words], [6, 6]);
});

test.serial('a parked peer wakes for a late answer', async (t) => {
  const { peer, back, parked } = await crowd(t);
  const data = randomBytes(1 << 20);
  const sent = Promise.all([peer.send(BYTES, { synchronous: true }), peer.send(data)]);
  await parked([peer, back]);
  await back.receive();
  await parked([peer, back]);
  t.true(data.equals((await back.receive()).data));
  await sent;
});

test.serial('a sender that was parked with a full ring goes on when there is room', async (t) => {
  const { peer, back, parked } = await crowd(t);
  const { endpoint } = channelsOf(back).main;
  endpoint.poll = () => false;
  const messages = Array.from({ length: 64 }, () => randomBytes(RING / 8));
  let settled = 0;
  const sent = Promise.all(messages.map((bytes) => peer.send(bytes).then(() => settled++)));
  await parked([peer]);
  t.true(settled < messages.length);
  delete endpoint.poll;
  for (const bytes of messages) t.true(bytes.equals((await back.receive()).data));
  await sent;
});

test.serial('a parked peer gets the last messages, and hears of the close', async (t) => {
  const { peer, back } = await crowd(t);
  void peer.send(BYTES, { tag: 1 });
  await peer.close();
  t.is(await back.closed, undefined);
  t.is((await back.receive()).tag, 1);
  await t.throwsAsync(back.receive(), code('CLOSED'));
});
