import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { filled, ranks, refused, same } from './cast.js';

const operators = {
  sum: (a, b) => a + b,
  product: (a, b) => a * b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a < b ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

/** Small enough for any product to be exact. */
const term = (rank, i) => ((i * 7 + rank * 5 + (i >> 8)) % 11) - 3 || 9;

function reduced(team, Type, length, operation) {
  const [result, ...rest] = ranks(team).map((rank) => filled(Type, length, (i) => term(rank, i)));
  for (const terms of rest) {
    for (let i = 0; i < length; i++) result[i] = operators[operation](result[i], terms[i]);
  }
  return result;
}

export const scenarios = {
  async 'nobody leaves a barrier before the last has come'(pe) {
    const arrived = await pe.allocate(Int32Array, 1);
    for (const late of ranks(pe)) {
      if (pe.rank === late) await sleep(3);
      void pe.fetchAdd(arrived, 0, 1, 0);
      await pe.barrier();
      assert.ok((await pe.fetch(arrived, 0, 0)) >= (late + 1) * pe.size);
    }
  },

  async 'barriers in quick succession stay in step, awaited or not'(pe) {
    const [seen, total] = [await pe.allocate(Int32Array, 2), await pe.allocate(Int32Array, 1)];
    for (let i = 1; i <= 100; i++) {
      pe.putNbi(seen.subarray(i % 2), Int32Array.of(i), (pe.rank + 1) % pe.size);
      await pe.barrier();
      assert.equal(seen[i % 2], i);
    }
    await Promise.all([
      pe.sync(),
      pe.barrier(),
      pe.reduce(total, Int32Array.of(1), 'sum'),
      pe.sync(),
    ]);
    assert.equal(total[0], pe.size);
  },

  async 'every reduction works for every type'(pe) {
    const integers = [
      Int8Array,
      Uint8Array,
      Int16Array,
      Uint16Array,
      Int32Array,
      BigInt64Array,
      BigUint64Array,
    ];
    for (const Type of [...integers, Uint8ClampedArray, Float32Array, Float64Array]) {
      const dest = await pe.allocate(Type, 37);
      for (const operation of Object.keys(operators)) {
        const done = pe.reduce(
          dest,
          filled(Type, 37, (i) => term(pe.rank, i)),
          operation,
        );
        if (Type.name.startsWith('Float') && /and|or/.test(operation))
          await refused(done, 'INVALID_ARGUMENT');
        else
          same(
            await done.then(() => dest),
            reduced(pe, Type, 37, operation),
            `${Type.name} ${operation}`,
          );
      }
    }
  },

  async 'a reduction of any length works apart, in place, overlapping and from a plain array'(pe) {
    for (const length of [1, 4095, 4097, pe.size > 3 ? 20_001 : 300_001]) {
      const space = await pe.allocate(Float64Array, 2 * length + 1);
      const terms = filled(Float64Array, length, (i) => term(pe.rank, i));
      const expected = reduced(pe, Float64Array, length, 'sum');
      const at = (start) => space.subarray(start, start + length);
      for (const source of [at(length + 1), at(0), at(1), terms.slice()]) {
        space.fill(-1);
        source.set(terms);
        await pe.reduce(at(0), source, 'sum');
        same(at(0), expected, `sum of ${length}`);
        if (source.byteOffset > 8) same(source, terms, 'the source');
      }
      await pe.free(space);
    }
  },

  async 'a sum that rounds is the same on every PE'(pe) {
    for (const length of [50, 5000]) {
      const [sum, least] = [
        await pe.allocate(Float64Array, length),
        await pe.allocate(Float64Array, length),
      ];
      await pe.reduce(
        sum,
        filled(Float64Array, length, (i) => Math.tan(i + pe.rank / 7)),
        'sum',
      );
      await pe.reduce(least, sum, 'min');
      same(sum, least);
    }
  },

  async 'a broadcast of any length reaches all from any root, in place too'(pe) {
    for (const length of [3, 70_001]) {
      const dest = await pe.allocate(Int32Array, length);
      for (const root of ranks(pe)) {
        const from = (rank) => filled(Int32Array, length, (i) => i * 9 + rank);
        if (root % 2) dest.set(from(pe.rank));
        await pe.broadcast(dest, root % 2 ? dest : from(pe.rank), root);
        same(dest, from(root));
      }
      await refused(pe.broadcast(dest, dest, pe.size), 'INVALID_ARGUMENT', /no rank/);
    }
  },

  async 'collect joins sources of different lengths, in place too'(pe) {
    for (const scale of [1, 20_000]) {
      const part = (rank) => filled(Int32Array, ((rank + 1) % 3) * scale, (i) => i * 9 + rank);
      const expected = Int32Array.from(ranks(pe).flatMap((rank) => [...part(rank)]));
      const dest = await pe.allocate(Int32Array, expected.length);
      dest.set(part(pe.rank));
      assert.equal(await pe.collect(dest, dest.subarray(0, part(pe.rank).length)), expected.length);
      same(dest, expected);
      await refused(pe.collect(dest.subarray(pe.rank ? 0 : 1), part(pe.rank)), 'OUT_OF_RANGE');
    }
  },

  async 'allToAll transposes blocks of any length, in place too'(pe) {
    for (const block of [1, 7, 9000]) {
      const cell = (from, to, i) => (i % block) * 100 + from * 10 + to;
      const dest = await pe.allocate(Int32Array, block * pe.size);
      const source = filled(Int32Array, dest.length, (i) =>
        cell(pe.rank, Math.floor(i / block), i),
      );
      await pe.allToAll(dest, source);
      same(
        dest,
        filled(Int32Array, dest.length, (i) => cell(Math.floor(i / block), pe.rank, i)),
      );
      await pe.allToAll(dest, dest);
      same(dest, source);
      if (pe.size > 1) await refused(pe.allToAll(dest, source.subarray(1)), 'INVALID_ARGUMENT');
    }
  },

  async 'teams have their own ranks, and run collectives at the same time'(pe) {
    const [one, two] = [
      await pe.allocate(Int32Array, 9000),
      await pe.allocate(Int32Array, pe.size),
    ];
    const evens = await pe.split({ start: 0, stride: 2, size: Math.ceil(pe.size / 2) });
    const reversed = await pe.split({ start: pe.size - 1, stride: -1, size: pe.size });
    assert.equal(evens?.rank, pe.rank % 2 ? undefined : pe.rank / 2);
    assert.equal(reversed.translate(0, pe), pe.size - 1);
    await Promise.all([
      evens?.reduce(one, new Int32Array(9000).fill(pe.rank), 'sum'),
      reversed.collect(two, Int32Array.of(pe.rank)),
    ]);
    same(one, new Int32Array(9000).fill(evens ? evens.size * (evens.size - 1) : 0));
    same(two, Int32Array.from(ranks(pe).reverse()));
    const last = await evens?.split({ start: evens.size - 1, size: 1 });
    assert.equal(last?.translate(0, pe), pe.rank === ((pe.size - 1) & ~1) ? pe.rank : undefined);
    await refused(pe.split({ start: 0, size: pe.size + 1 }), 'INVALID_ARGUMENT');
    if (pe.size > 1)
      await refused(pe.split({ start: pe.rank, size: 1 }), 'INVALID_ARGUMENT', /start/);
  },

  async 'members that disagree about a reduction get an error, not a result'(pe) {
    const array = await pe.allocate(Int32Array, 10_000);
    for (const length of pe.size > 1 ? [1, 10_000] : []) {
      const pair = await pe.split({ start: 0, size: 2 });
      if (pair === undefined) continue;
      const part = array.subarray(0, length);
      await refused(
        pair.reduce(part, part, pe.rank ? 'sum' : 'max'),
        'INVALID_ARGUMENT',
        /disagree/,
      );
      await refused(pair.barrier(), 'INVALID_ARGUMENT', /disagree/);
    }
  },
};
