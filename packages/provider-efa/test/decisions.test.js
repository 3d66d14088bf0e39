import test from 'ava';
import fc from 'fast-check';
import { chunksOf } from '../dist/chunks.js';
import { version } from '../dist/library.js';
import { nearest } from '../dist/nearest.js';
import { Notices } from '../dist/notices.js';
import { checkP2p } from '../dist/p2p.js';
import { Head, HEAD_BYTES, Own } from '../dist/packets.js';
import { Sequencer } from '../dist/sequencer.js';
import { THRESHOLDS, thresholdsFor } from '../dist/thresholds.js';

const seeded = { seed: 5, numRuns: 200 };
const E = 8760;
const HOST = [0, 65536, 1048576, 65536];
const overrides = { runtSize: 1, maxMediumSize: 2, minReadSize: 3, minReadWriteSize: 4 };

for (const [kind, p2p, defaults, overridden, ignored] of [
  ['host', true, HOST, [1, 2, 3, 4], []],
  ['cuda', true, [307200, 0, E + 1, E + 1], [1, 0, 3, 4], ['maxMediumSize']],
  ['neuron', true, [131072, 0, E + 1, E + 1], [1, 0, 3, 4], ['maxMediumSize']],
  ['synapse', true, [0, 0, 1, 1], [0, 0, 1, 1], [...THRESHOLDS]],
  ...['cuda', 'neuron', 'synapse'].map((kind) => [kind, false, HOST, [1, 2, 3, 4], []]),
]) {
  test(`the thresholds of ${kind} memory ${p2p ? 'with' : 'without'} peer-to-peer`, (t) => {
    const row = (given) => {
      const found = thresholdsFor(kind, p2p, E, given);
      return [THRESHOLDS.map((name) => found.thresholds[name]), found.ignored];
    };
    t.deepEqual(row({}), [defaults, []]);
    t.deepEqual(row(overrides), [overridden, ignored]);
  });
}

const [OK, NO, UNINITIALISED] = ['ok', 'HAWSER_UNSUPPORTED', 'HAWSER_NO_DEVICE'];
const states = {
  'with peer-to-peer': [{ usable: true, peerToPeer: true }, false],
  'without it': [{ usable: true, peerToPeer: false, reason: '' }, false],
  'with it switched off': [{ usable: true, peerToPeer: false, reason: '' }, true],
  uninitialised: [{ usable: false, peerToPeer: false, reason: '' }, false],
};

for (const [p2p, kinds, library, expected] of [
  [undefined, 'cuda neuron synapse', version(2, 6), [OK, OK, OK, OK]],
  ['required', 'cuda neuron synapse', version(2, 6), [OK, NO, NO, UNINITIALISED]],
  ['preferred', 'cuda neuron synapse', version(2, 6), [OK, OK, NO, UNINITIALISED]],
  ['enabled', 'cuda neuron synapse', version(2, 6), [OK, OK, NO, UNINITIALISED]],
  ['disabled', 'cuda', version(1, 18), [OK, OK, OK, UNINITIALISED]],
  ['disabled', 'cuda', version(1, 17), [NO, NO, NO, UNINITIALISED]],
  ['disabled', 'neuron synapse', version(2, 6), [NO, NO, NO, UNINITIALISED]],
]) {
  test(`p2p ${p2p} for ${kinds} on libfabric ${library.toString(16)}`, (t) => {
    for (const kind of kinds.split(' ')) {
      const codes = Object.values(states).map(([finding, disableP2p]) => {
        try {
          checkP2p({ p2p, disableP2p }, kind, finding, library);
          return OK;
        } catch ({ code }) {
          return code;
        }
      });
      t.deepEqual(codes, expected, `${kind}: ${Object.keys(states).join(', ')}`);
    }
  });
}

test('chunks move exactly the bytes of their plan, and none is too long', (t) => {
  const table = fc.option(fc.array(fc.nat(6), { minLength: 5, maxLength: 5 }), { nil: undefined });
  const range = (length, each) => Array.from({ length }, (_, i) => each(i));
  const property = fc.property(
    fc.integer({ min: 1, max: 5 }),
    fc.integer({ min: 1, max: 9 }),
    table,
    table,
    fc.integer({ min: 1, max: 20 }),
    (count, pieceBytes, targetPages, sourcePages, most) => {
      const plan = {
        count,
        pieceBytes,
        targetOffset: 3,
        sourceOffset: 7,
        targetPages,
        sourcePages,
      };
      const chunks = [...chunksOf(plan, 2, most)];
      const start = (pages, i) => (pages?.[i] ?? i) * pieceBytes;
      t.deepEqual(
        chunks.flatMap((each) =>
          range(each.byteLength, (i) => [each.targetOffset + i, each.sourceOffset + i]),
        ),
        range(count, (n) =>
          range(pieceBytes, (i) => [3 + start(targetPages, n) + i, 7 + start(sourcePages, n) + i]),
        ).flat(),
      );
      t.true(chunks.every(({ byteLength }) => byteLength <= most));
    },
  );
  fc.assert(property, seeded);
});

test('the nearest NICs are chosen, and turns spread over those that are equally near', (t) => {
  const nics = ['a 1', 'a 2', 'b 3', 'b 4'].map((name) => ({
    name,
    path: ['root', ...name.split(' ')],
  }));
  const names = (...args) =>
    nearest(nics, ...args)
      .map(({ name }) => name.at(-1))
      .join('');
  t.is(names(['root', 'b', 'gpu'], 4, 0), '34');
  t.is(names(['root', 'a', '2'], 4, 9), '2');
  t.deepEqual(
    [0, 1].map((turn) => names([], 2, turn)),
    ['12', '34'],
  );
  t.deepEqual(
    [0, 1, 2, 3].map((turn) => names([], 4, turn)[0]),
    ['1', '2', '3', '4'],
  );
});

function packet(sequence) {
  const bytes = Buffer.alloc(HEAD_BYTES);
  bytes.writeInt32LE(sequence, Head.sequence);
  return bytes;
}

test('packets are delivered in order however they come, from a buffer that is then reused', (t) => {
  const all = Array.from({ length: 12 }, (_, i) => i);
  const property = fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (order) => {
    const delivered = [];
    const sequencer = new Sequencer((bytes, at) =>
      delivered.push(bytes.readInt32LE(at + Head.sequence)),
    );
    const reused = packet(0);
    for (const sequence of order) sequencer.take(reused.fill(packet(sequence)), 0, HEAD_BYTES);
    t.deepEqual(delivered, all);
  });
  fc.assert(property, seeded);
});

test('a packet that comes twice breaks the protocol', (t) => {
  for (const sequence of [0, 2]) {
    const sequencer = new Sequencer(() => undefined);
    const take = () => sequencer.take(packet(sequence), 0, HEAD_BYTES);
    take();
    t.throws(take, { code: 'HAWSER_PROTOCOL' });
  }
});

test('a peer that never answers gets few notices, and one more covers the rest once it does', (t) => {
  const sent = [];
  const notices = new Notices((word) => sent.push(word) > 0);
  for (let i = 0; i < 1000; i++) notices.owe();
  t.deepEqual(sent, Array(8).fill(Own.written));
  t.false(notices.spend());
  notices.onCredit();
  t.is(sent.length, 9);
});
