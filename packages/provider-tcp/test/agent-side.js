// One side of agent.test.js and links.test.js.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import { setImmediate as turn } from 'node:timers/promises';
import * as hawser from '../../hawser/dist/index.js';

const SIZE = 8 << 20;
/** The region ends with three words. */
const [FLAG, COUNTER, MAILBOX] = [SIZE, SIZE + 8, SIZE + 16];
const downgrades = [];
subscribe('hawser:downgrade', ({ reason }) => downgrades.push(reason));
let context, listener, peer, region, remote, going, work;

export async function open({ strict, ...tcp }) {
  context = await hawser.open({ transports: 'tcp', strict, settings: { tcp } });
  region = context.allocate(SIZE + 24);
  return context.address;
}

export async function listen() {
  listener = await context.listen({ port: 7000 }, { secret: 'for a test' });
}

export const stopListening = () => listener.close();

/** Each side attaches the other's region. */
export async function meet(target) {
  const options = typeof target === 'object' ? { secret: 'for a test' } : {};
  peer = await (target ? context.connect(target, options) : context.accept());
  await peer.send(Buffer.from(region.export()));
  remote = await peer.attach((await peer.receive()).data.toString());
}

/** Holds the event loop until the peer has set the flag. */
export function spin() {
  const flag = new Int32Array(region.bytes.buffer, FLAG, 2);
  Atomics.store(flag, 1, 1);
  while (Atomics.exchange(flag, 0, 0) === 0)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

/** Resolves once the peer spins. */
export async function seeSpin() {
  while ((await remote.swap(FLAG + 4, 0)) === 0);
}

export const wake = () => remote.put(Int32Array.of(1), FLAG);

/** Every one-sided call, from every sort of host memory, short and long. */
export async function everything() {
  const pages = Uint32Array.from({ length: 64 }, (_, i) => (i * 37) % 64);
  for (const size of [64, 64 << 10, SIZE]) {
    const paged = { pageBytes: size / 64, from: pages, to: pages };
    const ranged = { from: [size / 2, 0], to: [size / 2, 0], lengths: [size / 2, size / 2] };
    for (const [how, where] of [
      ['', 0],
      ['Pages', paged],
      ['Ranges', ranged],
    ]) {
      for (const options of [undefined, { timeout: 60_000 }]) {
        const [data, back] = [randomBytes(size), context.allocate(size)];
        await remote[`put${how}`](data, where, options);
        await remote[`get${how}`](back, where, options);
        assert.ok(data.equals(back.bytes));
        back.bytes.reverse();
        void remote[`put${how}`](back, where, options);
        peer.fence();
        await remote[`get${how}`](data, where, options);
        await peer.flush();
        assert.ok(data.equals(back.bytes));
        await back.free();
      }
    }
  }
  await remote.swap(COUNTER, 5n);
  assert.equal(await remote.fetchAdd(COUNTER, 2n), 5n);
  assert.equal(await remote.compareSwap(COUNTER, 7, 0), 7);
}

export const put = () => remote.put(region.subregion(0, SIZE));
/** Writes to the control link. */
export const pester = () => void peer.attach({ name: 'nothing' }).catch(() => {});
export const send = () => peer.send(Buffer.alloc(SIZE));
export const receive = async () => (await peer.receive()).byteLength;

/**
 * Starts three streams, none of which may lose or repeat anything: atomics and messages, many at a time,
 * and puts into a mailbox that the peer empties.
 */
export function startCounting() {
  const mailbox = new BigInt64Array(region.bytes.buffer, MAILBOX, 1);
  const word = (value) => BigInt64Array.of(value);
  const repeat = async (step) => {
    for (let round = 1n; going; round++) await step(round);
  };
  const batch = (call) => Promise.all(Array.from({ length: 200 }, call));
  let [added, sent, received, taken] = [0n, 0n, 0n, 0n];
  going = true;
  peer.onMessage(1, ({ data }) => assert.equal(data.readBigInt64LE(), received++));
  peer.onMessage(2, () => {
    // The put has been answered, so a repeat of it could have come by now.
    assert.equal(Atomics.exchange(mailbox, 0, 0n), 0n);
    void peer.send(word(0n), { tag: 3 });
  });
  void (async () => {
    for (;;) {
      await region.waitUntil(MAILBOX, '!=', 0n);
      assert.equal(Atomics.exchange(mailbox, 0, 0n), ++taken);
      void peer.send(word(0n), { tag: 4 });
    }
  })();
  work = Promise.all([
    repeat(async () => {
      const olds = await batch(() => remote.fetchAdd(COUNTER, 1n));
      for (const old of olds.sort((a, b) => Number(a - b))) assert.equal(old, added++);
    }),
    repeat(async () => {
      await batch(() => peer.send(word(sent++), { tag: 1 }));
      await peer.flush();
    }),
    repeat(async (round) => {
      await Promise.all([remote.put(word(round), MAILBOX), peer.receive({ tag: 4 })]);
      await peer.send(word(0n), { tag: 2 });
      await peer.receive({ tag: 3 });
    }),
  ]).then(async () => {
    assert.equal(await remote.fetchAdd(COUNTER, 0n), added);
    return Number(added);
  });
}

export function stopCounting() {
  going = false;
  return work;
}

export async function reports(least = 0) {
  while (downgrades.length < least) await turn();
  return downgrades;
}

export const served = () => peer.stats().transports.tcp.servedBytes;
export const counters = () => context.stats().transports.tcp.counters;
export const closed = async () => (await peer.closed)?.code;
export const close = () => peer.close();
