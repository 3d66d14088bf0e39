import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { inspect } from 'node:util';
import { stalledWrite } from '../../../conformance/dist/bytes/stalled-write.js';
import { collectGarbage } from '../../../conformance/dist/harness/holdings.js';
import { filled, next, previous, refused, same } from './cast.js';

async function collect() {
  for (let i = 0; i < 2; i++) await turn().then(collectGarbage).then(turn);
}

export const scenarios = {
  async 'freed memory is reused once its views are collected, and is zero again'(pe) {
    const first = await pe.allocateRegion(4096);
    const { address } = first;
    (() => first.bytes.fill(7).length)();
    await pe.free(first);
    await collect();
    const second = await pe.allocateRegion(4000);
    assert.equal(second.address, address);
    same(second.bytes, new Uint8Array(4000));
    await pe.free(second);
  },

  async "one PE's pending write keeps a freed array from being reused on any"(pe) {
    const size = 1 << 20;
    const last = pe.rank === pe.size - 1;
    const uses = {
      own: (region) => region.bytes,
      subregion: (region) => region.subregion(0, size).bytes,
      mapped: async (region) => (await pe.map(region.bytes, next(pe))) ?? region.bytes,
    };
    const freeUnderWrite = async (use) => {
      const region = await pe.allocateRegion(size);
      region.bytes.fill(7);
      await pe.barrier();
      const finish = last && (await stalledWrite(await use(region)));
      await pe.free(region);
      return finish;
    };
    for (const [name, use] of Object.entries(uses)) {
      const finish = await freeUnderWrite(use);
      await collect();
      const successor = await pe.allocate(Uint8Array, size);
      await pe.put(successor, new Uint8Array(size).fill(9), next(pe));
      await pe.barrier();
      assert.ok(Buffer.alloc(size, 9).equals(successor), name);
      if (last) assert.ok(Buffer.alloc(size, 7).equals(await finish()), name);
      await pe.free(successor);
    }
  },

  async 'the heap grows, and gives back what it grew by'(pe) {
    const { regions } = pe.context.stats();
    const big = await pe.allocate(Float64Array, 10 << 20);
    assert.equal(pe.context.stats().regions, regions + 1);
    await pe.put(big.subarray(-1), Float64Array.of(pe.rank + 0.5), next(pe));
    await pe.barrier();
    assert.equal(big.at(-1), previous(pe) + 0.5);
    // Not awaited: free completes it before the segment goes.
    pe.putNbi(big, new Float64Array(1 << 16), next(pe));
    await pe.free(big);
    await pe.quiet();
    assert.equal(pe.context.stats().regions, regions);
  },

  async 'an allocation that differs or fails on one PE fails on all, and leaves no trace'(pe) {
    const last = pe.rank === pe.size - 1;
    if (pe.size > 1) {
      await refused(
        pe.allocate(Int32Array, last ? 1 << 25 : 8),
        'INVALID_ARGUMENT',
        /size .*32 to/,
      );
      await refused(pe.allocate(last ? Int32Array : Float32Array, 8), 'INVALID_ARGUMENT', /type/);
    }
    const named = last ? /./ : new RegExp(`PE ${pe.size - 1}`);
    await refused(pe.allocateRegion(last ? 2 ** 50 : 8), 'NO_RESOURCE', named);
    await refused(pe.allocate(Int32Array, last ? -1 : 8), 'INVALID_ARGUMENT', /length/);
    await refused(pe.allocate(Array, 8), 'INVALID_ARGUMENT', /typed array/);
    const [one, other] = await Promise.all([
      pe.allocate(Int32Array, 1),
      pe.allocate(Int32Array, 1),
    ]);
    if (pe.size > 1) await refused(pe.free(last ? one : other), 'INVALID_ARGUMENT', /differs/);
    await pe.put(other, Int32Array.of(pe.rank + 1), next(pe));
    await pe.barrier();
    assert.deepEqual([one[0], other[0]], [0, previous(pe) + 1]);
  },

  async 'what is not symmetric, out of range or no rank is refused'(pe) {
    const array = await pe.allocate(Int32Array, 4);
    const gone = await pe.allocate(Int32Array, 4);
    const part = gone.subarray(1);
    const one = new Int32Array(1);
    await pe.put(part, one, next(pe));
    await refused(pe.free(part), 'INVALID_ARGUMENT', /whole/);
    await pe.free(gone);
    assert.equal(gone.length, 0);
    for (const bad of [new Int32Array(4), gone, part]) {
      await refused(pe.put(bad, one, 0), 'NOT_SYMMETRIC');
      await refused(pe.get(one, bad, 0), 'NOT_SYMMETRIC');
      await refused(pe.fetchAdd(bad, 0, 1, 0), 'NOT_SYMMETRIC');
      await refused(pe.waitUntil(bad, 0, '==', 0), 'NOT_SYMMETRIC');
      await refused(pe.reduce(bad, one, 'sum'), 'NOT_SYMMETRIC');
      await refused(pe.free(bad), 'NOT_SYMMETRIC');
    }
    await refused(pe.put(array, gone, 0), 'NOT_SYMMETRIC');
    await refused(pe.put(array.subarray(1), new Int32Array(4), 0), 'OUT_OF_RANGE');
    await refused(pe.get(one, array, 0), 'OUT_OF_RANGE');
    await refused(pe.swap(array.subarray(2), 2, 1, 0), 'OUT_OF_RANGE');
    await refused(pe.putStrided(array, array, 2, 1, 3, 0), 'OUT_OF_RANGE');
    await refused(pe.put(array, new Float32Array(1), 0), 'INVALID_ARGUMENT', /converted/);
    await refused(pe.put(array, [1], 0), 'INVALID_ARGUMENT');
    for (const rank of [pe.size, -1, 0.5, '0', undefined]) {
      await refused(pe.put(array, one, rank), 'INVALID_ARGUMENT', new RegExp(`rank '?${rank}`));
    }
    await pe.barrier();
    same(array, new Int32Array(4));
  },

  async 'a region, its subregions and its views are symmetric'(pe) {
    const region = await pe.allocateRegion(64);
    const part = region.subregion(8, 8);
    await pe.put(
      part,
      filled(Uint8Array, 8, () => pe.rank + 1),
      next(pe),
    );
    await pe.put(region.view(Int32Array, 16, 1), Int32Array.of(-1), next(pe));
    await pe.barrier();
    const expected = (i) => (i >= 8 && i < 16 ? previous(pe) + 1 : i >= 16 && i < 20 ? 255 : 0);
    same(region.bytes, filled(Uint8Array, 64, expected));
    await pe.free(region);
    const successor = await pe.allocateRegion(64);
    await refused(pe.put(part, new Uint8Array(1), 0), 'NOT_SYMMETRIC');
    await refused(pe.put(pe.context.allocate(8), new Uint8Array(1), 0), 'NOT_SYMMETRIC');
    await pe.free(successor);
  },

  async 'freeing an array ends a wait on any of its elements'(pe) {
    const array = await pe.allocate(Uint8Array, 5);
    const waits = [0, 4].map((index) =>
      refused(pe.waitUntil(array, index, '!=', 0, { timeout: 10_000 }), 'CLOSED'),
    );
    await Promise.all([...waits, pe.free(array)]);
  },

  async 'a PE and a team show loggers their rank and size, and nothing else'(pe) {
    const team = await pe.split({ start: 0, stride: 1, size: pe.size });
    const { rank, size } = pe;
    for (const [name, each] of Object.entries({ Pe: pe, Team: team })) {
      assert.deepEqual({ ...each }, { rank, size });
      assert.equal(JSON.stringify(each), JSON.stringify({ rank, size }));
      assert.equal(inspect(each, { depth: 20 }), `${name} { rank: ${rank}, size: ${size} }`);
    }
  },

  async 'an empty array can be allocated, put to and freed'(pe) {
    const empty = await pe.allocate(Float64Array, 0);
    await pe.put(empty, new Float64Array(0), next(pe));
    await pe.reduce(empty, empty, 'sum');
    await refused(pe.put(empty, new Float64Array(1), next(pe)), 'OUT_OF_RANGE');
    await pe.free(empty);
  },

  async "map gives another PE's array where memory is shared"(pe) {
    const array = await pe.allocate(Int32Array, 4);
    array[2] = pe.rank + 1;
    await pe.barrier();
    const theirs = await pe.map(array.subarray(2), next(pe));
    const apart = pe.size > 1 && process.env.HAWSER_TRANSPORTS === 'tcp';
    assert.equal(theirs?.[0], apart ? undefined : next(pe) + 1);
    await pe.free(array);
    assert.equal(theirs?.length, apart ? undefined : 0);
  },
};
