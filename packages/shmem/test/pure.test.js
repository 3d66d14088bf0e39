import test from 'ava';
import fc from 'fast-check';
import { shmemAddon } from '../../native/dist/shmem.js';
import { combineInScript, reductions } from '../dist/collectives/combine.js';
import { pairingOf } from '../dist/collectives/pairing.js';
import { fromParts, toParts } from '../dist/launchers/pmi-wire.js';
import { eachBounded } from '../dist/limits.js';
import { blockBytes, FreeList } from '../dist/memory/free-list.js';
import { heapBytes } from '../dist/settings.js';

const seeded = { seed: 6, numRuns: 100 };

test('SHMEM_SYMMETRIC_SIZE is read as OpenSHMEM 1.5 has it', (t) => {
  const read = (text, setting) => heapBytes(setting, { SHMEM_SYMMETRIC_SIZE: text });
  const sizes = {
    '20m': 20971520,
    '3.1M': 3250586,
    '20kk': 20480,
    '.5m': 524288,
    1.5: 2,
    0: 0,
    '2GB': 2 ** 31,
    '1t': 2 ** 40,
    '1e3': 1000,
    '': 64 << 20,
  };
  for (const [text, bytes] of Object.entries(sizes)) t.is(read(text), bytes, text);
  for (const text of ['-1', 'm', '1x', '1.2.3', '1e99'])
    t.throws(() => read(text), { code: 'HAWSER_CONFIG' });
  t.is(read('1m', 5), 5);
});

test('blocks never overlap, one is refused only if no gap holds it, and all space comes back', (t) => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(1500)), { maxLength: 80, size: 'max' });
  const property = fc.property(steps, (list) => {
    const space = new FreeList(8192);
    const lines = new Uint8Array(8192 / 64);
    const held = [];
    for (const [taking, n] of list) {
      const count = blockBytes(n) / 64;
      if (taking || held.length === 0) {
        const offset = space.take(n);
        t.is(offset !== undefined, lines.join('').includes('0'.repeat(count)));
        if (offset === undefined) continue;
        t.is(lines.subarray(offset / 64, offset / 64 + count).join(''), '0'.repeat(count));
        lines.fill(1, offset / 64, offset / 64 + count);
        held.push([offset, n]);
      } else {
        const [[offset, size]] = held.splice(n % held.length, 1);
        space.give(offset, size);
        lines.fill(0, offset / 64, (offset + blockBytes(size)) / 64);
      }
    }
    for (const [offset, size] of held) space.give(offset, size);
    t.is(space.take(8192), 0);
  });
  fc.assert(property, seeded);
});

test('for any number of PEs, partners agree and everybody is counted once, in log steps', (t) => {
  for (const size of [...Array.from({ length: 70 }, (_, i) => i + 1), 10_000]) {
    const pairings = Array.from({ length: size }, (_, rank) => pairingOf(rank, size));
    let sums = pairings.map(
      ({ actsFor }, rank) => rank + 1 + (actsFor === undefined ? 0 : actsFor + 1),
    );
    for (let round = 0; round < Math.floor(Math.log2(size)); round++) {
      const other = (rank) => pairings[rank].partners[round];
      t.true(
        pairings.every(({ proxy }, rank) => proxy !== undefined || other(other(rank)) === rank),
      );
      sums = sums.map((sum, rank) => sum + (sums[other(rank)] ?? 0));
    }
    t.true(pairings.every(({ proxy }, rank) => sums[proxy ?? rank] === (size * (size + 1)) / 2));
  }
});

test('the vector kernels agree with JavaScript, at NaN, -0 and overflow too', (t) => {
  const edges = [NaN, -0, 0, Infinity, -Infinity, 1.5];
  const types = [
    Int8Array,
    Uint8Array,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    BigInt64Array,
    BigUint64Array,
    Float32Array,
    Float64Array,
  ];
  for (const Type of types) {
    const float = Type.name.startsWith('Float');
    const element = Type.name.startsWith('Big')
      ? fc.bigInt()
      : float
        ? fc.oneof(fc.constantFrom(...edges), fc.double())
        : fc.integer();
    const operation = fc.constantFrom(...reductions.slice(0, float ? 4 : undefined));
    const pairs = fc.array(fc.tuple(element, element), { maxLength: 40, size: 'max' });
    const property = fc.property(operation, pairs, (name, list) => {
      const [left, right] = [0, 1].map((side) => Type.from(list, (pair) => pair[side]));
      const expected = new Type(list.length);
      combineInScript(name, expected, left, right);
      t.true(shmemAddon().reduce(name, left, left, right));
      t.deepEqual([...left], [...expected], `${Type.name} ${name}`);
    });
    fc.assert(property, seeded);
  }
});

test('a value of any length and content crosses PMI in short parts without spaces', async (t) => {
  const text = fc.string({ unit: 'grapheme', maxLength: 600, size: 'max' });
  const property = fc.asyncProperty(text, async (value) => {
    const parts = toParts(value, 64);
    t.true(parts.every((part) => /^[\w.-]{1,64}$/.test(part)));
    t.is(await fromParts((index) => Promise.resolve(parts[index])), value);
  });
  await fc.assert(property, seeded);
});

test('bounded work starts in order, and never has more in flight than it may', async (t) => {
  const started = [];
  let [running, most] = [0, 0];
  await eachBounded([...Array(9).keys()], 3, async (item) => {
    started.push(item);
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
  });
  t.deepEqual([started, most], [[...Array(9).keys()], 3]);
});
