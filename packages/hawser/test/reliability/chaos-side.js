// One of the two processes of a round. Its context outlives its peers, as a server's does.
import assert from 'node:assert/strict';
import { openSubject } from './open-subject.js';
import { coreSettings, Traffic } from './traffic.js';

const PARTED = ['HAWSER_PEER_LOST', 'HAWSER_CLOSED', 'HAWSER_STALE_KEY', 'HAWSER_UNREACHABLE'];
const GAVE_UP = ['HAWSER_ABORTED'];

let subject, context, landmark, lent, meeting, joined, peer, traffic, closedAt;

/** Gives a key to a region that lasts as long as this context. */
export async function begin({ place, seed, ...given }) {
  ({ subject } = given);
  await context?.close();
  context = await openSubject(subject, coreSettings(seed));
  if (place) await context.listen(place, { secret: 'for a test' });
  return (landmark = context.allocate(8).export());
}

/** Starts to meet the other side, and then the traffic. */
export function start({ place, seed, side, wait }) {
  const { signal } = (meeting = new AbortController());
  const name = String(seed);
  peer = traffic = closedAt = undefined;
  async function accept() {
    for (;;) {
      const caller = await context.accept({ signal });
      if (caller.name === name) return caller;
      await caller.close();
    }
  }
  const met =
    side === 0 ? accept() : context.connect(place, { secret: 'for a test', name, signal, wait });
  joined = met.then(
    (other) => {
      peer = other;
      void peer.closed.then(() => (closedAt = Date.now()));
      traffic = new Traffic(context, peer, subject, seed, side);
      return [];
    },
    (error) => [error],
  );
}

export async function connected() {
  assert.deepEqual(await joined, []);
}

export async function refusesKey(key) {
  assert.notEqual(key, landmark);
  await assert.rejects(peer.attach(key), { code: 'HAWSER_STALE_KEY' });
}

/** Has the other side read a registered buffer, which `mourn` must then be able to free. */
export async function lend() {
  const tag = 1000;
  lent = context.register(new Uint8Array(1 << 20));
  await peer.send(Buffer.from(lent.export()), { tag });
  const remote = await peer.attach((await peer.receive({ tag })).data.toString());
  await remote.get(new Uint8Array(remote.byteLength));
}

export function block(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

export function exit() {
  process.exit(0);
}

/** Gives the peer up with operations in flight. */
export async function sever() {
  await connected();
  const giveUp = new AbortController();
  const closing = peer.close({ signal: giveUp.signal });
  giveUp.abort();
  await assert.rejects(closing, { code: 'HAWSER_ABORTED' });
}

/** If it hangs, it says on what. */
export async function headway() {
  const timer = setTimeout(() => console.error(JSON.stringify(context.pending())), 20_000);
  await traffic.headway().finally(() => clearTimeout(timer));
}

export async function finish() {
  await connected();
  expectOnly(await traffic.finish(), []);
}

export async function close() {
  await peer.close();
  assert.equal(await peer.closed, undefined);
  return clear(['HAWSER_CLOSED']);
}

/** The other side has gone, perhaps before the two had met. */
export async function mourn() {
  meeting.abort();
  expectOnly(await joined, [...PARTED, ...GAVE_UP]);
  if (peer === undefined) return { steps: 0 };
  await peer.closed;
  expectOnly(await traffic.finish(), [...PARTED, ...GAVE_UP]);
  return clear([...PARTED, ...GAVE_UP]);
}

async function clear(codes) {
  expectOnly(await traffic.clear(), codes);
  await Promise.all([peer.close(), lent?.free()]);
  assert.equal(context.stats().regions, 1);
  const { steps } = traffic;
  // Its buffers vary with the seed by megabytes, which a soak would take for a leak.
  traffic = undefined;
  return { steps, closedAt };
}

function expectOnly(errors, codes) {
  for (const error of errors) if (!codes.includes(error.code)) throw error;
}
