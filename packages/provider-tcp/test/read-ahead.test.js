import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { forAll } from '../../core/test/fuzzing.js';
import { connectEndpoints, createEndpoints, eventually, joinLocally } from './rig.js';

const EIGHT = new Uint8Array(8);
const noise = randomBytes(300_000);

/** Two sides that have each had a packet from the other. */
async function acquainted(t, values) {
  const sides = await connectEndpoints(await createEndpoints(t, joinLocally(t, values)));
  for (const { endpoint } of sides) endpoint.send(1, 0, EIGHT);
  await eventually(() => sides.every(({ link }) => link.packets.length === 1));
  for (const { link } of sides) link.packets.length = 0;
  return sides;
}

/** Holds the event loop until a look gives this answer. The kernel may take a moment over loopback. */
function lookUntil({ progress }, wanted) {
  const deadline = Date.now() + 20_000;
  while (Date.now() < deadline) if (progress.inflow.look() === wanted) return true;
  return false;
}

test.serial('a packet is read with no turn of the event loop, on either side', async (t) => {
  const sides = await acquainted(t);
  for (const [from, to] of [sides, sides.toReversed()]) {
    from.endpoint.send(1, 7, Uint8Array.of(42));
    t.true(lookUntil(to, 'delivered'));
    t.deepEqual(to.link.packets, [{ type: 1, word: 7, bytes: Buffer.from([42]) }]);
  }
  await eventually(() => sides[0].progress.inflow.look() === 'nothing');
});

test.serial("input on another socket gives the event loop its turn, and isn't taken", async (t) => {
  const [a, b] = await acquainted(t);
  await eventually(() => a.progress.inflow.look() === 'nothing');
  a.endpoint.send(1, 7, EIGHT);
  t.true(lookUntil(a, 'other'));
  t.is(b.link.packets.length, 0);
  await eventually(() => b.link.packets.length === 1);
});

test.serial('a reset is left for the event loop to report', async (t) => {
  const [a, b] = await acquainted(t);
  await eventually(() => b.progress.inflow.look() === 'nothing');
  a.endpoint.data.resetAndDestroy();
  t.true(lookUntil(b, 'other'));
  await eventually(() => b.link.failures.length > 0);
  t.is(b.link.failures[0].cause.code, 'ECONNRESET');
  t.is(b.progress.inflow.look(), 'other');
});

test.serial('a write past the stream reports the reset that it meets', async (t) => {
  const [a, b] = await acquainted(t);
  await eventually(() => b.progress.inflow.look() === 'nothing');
  a.endpoint.data.resetAndDestroy();
  t.true(lookUntil(b, 'other'));
  b.endpoint.send(1, 0, EIGHT);
  await eventually(() => b.link.failures.length > 0);
  t.is(b.link.failures[0].cause.code, 'ECONNRESET');
});

test.serial('nothing is read ahead under TLS', async (t) => {
  for (const { progress } of await acquainted(t, { tlsKey: 'a key for tests' })) {
    t.is(progress.inflow, undefined);
  }
});

test.serial('packets are whole and in order, however reads ahead mix with the loop', async (t) => {
  const [from, to] = await acquainted(t);
  const { packets } = to.link;
  to.link.land = (type, word, _head, length) => {
    const bytes = Buffer.alloc(length);
    const end = () => packets.push({ type, word, bytes });
    return type === 1 ? { skip: 0, from: (at) => bytes.subarray(at), end } : undefined;
  };
  const size = fc.oneof(fc.nat(90), fc.nat(70_000), fc.nat(noise.length - 1000));
  const step = fc.record({ type: fc.constantFrom(1, 2), size, looks: fc.nat(5), turns: fc.nat(1) });
  let ahead = 0;
  await forAll(150, fc.array(step, { maxLength: 6 }), async (steps) => {
    const sent = [];
    for (const [word, { type, size, looks, turns }] of steps.entries()) {
      sent.push({ type, word, bytes: noise.subarray(word, word + size) });
      from.endpoint.send(type, word, sent[word].bytes);
      for (let i = 0; i < looks; i++) if (to.progress.inflow.look() === 'delivered') ahead++;
      if (turns > 0) await setImmediate();
    }
    await eventually(() => packets.length === sent.length);
    assert.deepEqual(packets.splice(0), sent);
  });
  t.true(ahead > 50);
  t.deepEqual(to.link.failures, []);
});

test.serial("the loop's next read never lands on bytes that were read ahead", async (t) => {
  const [from, to] = await acquainted(t);
  const wrong = [];
  // Each frame reaches the loop in two parts, so that it is promised a place for the second.
  for (const size of [40_000, 200_000]) {
    const { data } = from.endpoint;
    const frame = Buffer.concat([Buffer.alloc(8), noise.subarray(0, size)]);
    frame.writeUInt32LE(size | (2 << 24));
    data.write(frame.subarray(0, 1000));
    await eventually(() => to.endpoint.reader.held > 0);
    data.write(frame.subarray(1000, 2000));
    for (let i = 0; i < 100; i++) to.progress.inflow.look();
    data.write(frame.subarray(2000));
    await eventually(() => to.link.packets.length === 1);
    if (!to.link.packets.pop().bytes.equals(frame.subarray(8))) wrong.push(size);
  }
  t.deepEqual(wrong, []);
});
