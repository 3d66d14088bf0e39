import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { forAll } from '../../core/test/fuzzing.js';
import { pairUp, planPaths } from '../dist/bond/pairing.js';
import { chooseLane, Lane, lanesInUse } from '../dist/rails/lane.js';
import { cut } from '../dist/rails/spreader.js';

const MiB = 1 << 20;

/** For each byte of a plan, where it goes and where it comes from. */
function moves({ count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages }) {
  return Array.from({ length: count * pieceBytes }, (_, at) => {
    const [piece, inside] = [Math.floor(at / pieceBytes), at % pieceBytes];
    const place = (offset, pages) => offset + (pages?.[piece] ?? piece) * pieceBytes + inside;
    return [place(targetOffset, targetPages), place(sourceOffset, sourcePages)];
  });
}

test('the pieces of a plan move just what it does, in order', async (t) => {
  const plans = fc.integer({ min: 1, max: 9 }).chain((count) => {
    const pages = fc.option(fc.uint32Array({ minLength: count, maxLength: count, max: 50 }), {
      nil: undefined,
    });
    const offsets = { targetOffset: fc.nat(99), sourceOffset: fc.nat(99) };
    const pieceBytes = fc.integer({ min: 1, max: 12 });
    return fc.record({
      count: fc.constant(count),
      pieceBytes,
      ...offsets,
      targetPages: pages,
      sourcePages: pages,
    });
  });
  const limits = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });
  await forAll(1000, fc.tuple(plans, limits), ([plan, sizes]) => {
    const [expected, done] = [moves(plan), []];
    for (let i = 0; done.length < expected.length; i++) {
      const piece = moves(cut(plan, done.length, sizes[i % sizes.length]));
      assert.ok(piece.length > 0 && piece.length <= sizes[i % sizes.length]);
      done.push(...piece);
    }
    assert.deepEqual(done, expected);
  });
  t.pass();
});

/** Links of these rates, in bytes a millisecond, on a clock of their own. Gives a function that moves bytes. */
function simulate(rates, delay) {
  let now = 0;
  const flying = [];
  const lanes = rates.map((rate) => {
    const lane = new Lane({ spare: false });
    let freeAt = 0;
    const carry = (load) => {
      freeAt = Math.max(freeAt, now) + load.byteLength / rate;
      flying.push({ at: freeAt + delay, lane, carrier, load });
    };
    const carrier = { load: 0, carry };
    lane.carriers.add(carrier);
    return lane;
  });
  return (backlog) => {
    const start = now;
    do {
      for (let lane; backlog > 0 && (lane = chooseLane(lanes, backlog, now));) {
        const byteLength = Math.min(backlog, lane.pieceBytes(backlog, lanes.length === 1));
        lane.give({ byteLength, sentAt: now });
        backlog -= byteLength;
      }
      const { at, lane, carrier, load } = flying.sort((a, b) => b.at - a.at).pop();
      lane.onCarried(carrier, load, (now = at));
    } while (backlog > 0 || flying.length > 0);
    return now - start;
  };
}

for (const [name, rates, delay, size] of [
  ['two equal links', [25e3, 25e3], 0.1, 8 * MiB],
  ['one link with four times the rate of another', [25e3, 100e3], 0.1, 16 * MiB],
  ['a fast link beside one a thousandth as fast', [1250, 1250e3], 0.1, 64 * MiB],
  ['four fast links', [3e6, 3e6, 3e6, 3e6], 0.05, 256 * MiB],
  ['two links with a long delay', [125e3, 125e3], 40, 512 * MiB],
  ['one fast link with a long delay', [1250e3], 20, 2048 * MiB],
]) {
  test(`a transfer gets nine tenths of ${name}, once they are measured`, (t) => {
    const move = simulate(rates, delay);
    move(size);
    const ideal = size / rates.reduce((sum, rate) => sum + rate) + delay;
    for (let i = 0; i < 3; i++) t.true(ideal / move(size) > 0.9);
  });
}

test('a spare path is used only while no other has a rail', (t) => {
  const [spare, proper] = [true, false].map((each) => new Lane({ spare: each }));
  spare.carriers.add({});
  t.deepEqual(lanesInUse([spare, proper]), [spare]);
  proper.carriers.add({});
  t.deepEqual(lanesInUse([spare, proper]), [proper]);
});

const nics = (...texts) =>
  texts.map((text) => {
    const [name, address, prefix] = text.split(/[ /]/);
    return { name, address, prefix: Number(prefix) };
  });

for (const [name, ours, theirs, expected] of [
  [
    'each subnet makes a pair',
    ['a 10.0.0.1/24', 'b 10.0.1.1/24'],
    ['x 10.0.0.2', 'y 10.0.1.2'],
    ['10.0.1.1>10.0.1.2'],
  ],
  [
    'one subnet is paired one to one',
    ['a 10.0.0.1/24', 'b 10.0.0.3/24'],
    ['x 10.0.0.2', 'y 10.0.0.4'],
    ['10.0.0.3>10.0.0.4'],
  ],
  [
    'one interface serves two',
    ['a 10.0.0.1/24'],
    ['x 10.0.0.2', 'y 10.0.0.4'],
    ['10.0.0.1>10.0.0.4'],
  ],
  [
    'a second address makes no second pair',
    ['a 10.0.0.1/24', 'a fd00::1/64'],
    ['x 10.0.0.2', 'x fd00::2'],
    [],
  ],
  [
    'what is in no subnet of ours is routed',
    ['a 10.0.0.1/24'],
    ['x 10.0.0.2', 'y 10.5.0.2', 'y fd05::2'],
    ['>10.5.0.2'],
  ],
]) {
  test(`pairing: ${name}`, (t) => {
    const targets = pairUp(nics(...ours), nics(...theirs), ['a', 'x']);
    t.deepEqual(
      targets.map(({ localAddress = '', host }) => `${localAddress}>${host}`),
      expected,
    );
  });
}

test("a peer's other addresses are not tried behind NAT, nor are names or this host's own", (t) => {
  const hosts = nics('y 192.0.2.9', 'z 127.0.0.1', 'w example.invalid', 'v ::1', 'u 169.254.0.9');
  const offer = { at: { name: 'x', address: '192.0.2.1' }, port: 7000, hosts };
  const plan = (host, port) =>
    planPaths(offer, { host, port }, '', { interfaces: [] }).others.map((each) => each.host);
  t.deepEqual(plan('192.0.2.1', 7000), ['192.0.2.9']);
  t.deepEqual(plan('198.51.100.1', 7000), []);
  t.deepEqual(plan('192.0.2.1', 7001), []);
});
