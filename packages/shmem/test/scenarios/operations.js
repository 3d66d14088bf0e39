import assert from 'node:assert/strict';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { filled, next, previous, ranks, refused, same } from './cast.js';

export const scenarios = {
  async 'put and get reach every rank, the own one too'(pe) {
    for (const length of [1, 100, 70_000]) {
      const table = await pe.allocate(Float64Array, length * pe.size);
      const row = (from, to) => filled(Float64Array, length, (i) => i + from / 8 + to / 64);
      const slot = (rank) => table.subarray(rank * length, (rank + 1) * length);
      for (const rank of ranks(pe)) await pe.put(slot(pe.rank), row(pe.rank, rank), rank);
      await pe.barrier();
      for (const rank of ranks(pe)) same(slot(rank), row(rank, pe.rank));
      const roomy = new Float64Array(length + 1);
      await pe.get(roomy, slot(0), next(pe));
      same(
        roomy,
        filled(Float64Array, length + 1, (i) => (i < length ? i + next(pe) / 64 : 0)),
      );
      await pe.free(table);
    }
  },

  async 'a put of one element keeps its bits, whatever its type'(pe) {
    const bytes = await pe.allocate(Uint8Array, 12);
    const patterns = [
      [1, 0, 0x80, 0x7f, 1, 0, 0xf0, 0xff],
      [0, 0, 0, 0x80, 0, 0, 0, 0x80],
      [1, 2, 3, 0xf4, 5, 6, 7, 8],
    ];
    for (const Type of [
      Int32Array,
      Uint32Array,
      Float32Array,
      Float64Array,
      BigInt64Array,
      BigUint64Array,
    ]) {
      for (const pattern of patterns) {
        const [size, back] = [Type.BYTES_PER_ELEMENT, new Uint8Array(12)];
        await pe.put(bytes, back, next(pe));
        pe.fence();
        await pe.put(bytes.subarray(1), new Type(Uint8Array.from(pattern).buffer, 0, 1), next(pe));
        await pe.quiet();
        await pe.get(back, bytes, next(pe));
        same(
          back,
          filled(Uint8Array, 12, (i) => (i >= 1 && i <= size ? pattern[i - 1] : 0)),
          Type.name,
        );
      }
    }
  },

  async 'a put that repeats the last is checked, ordered and completed like any other'(pe) {
    const array = await pe.allocate(Int32Array, 2);
    const other = await pe.allocate(Int32Array, 2);
    const flag = array.subarray(0, 1);
    const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
    const source = new Int32Array(buffer);
    const set = (value, rank = next(pe)) => ((source[0] = value), pe.put(flag, source, rank));
    for (const value of [1, 2, 3]) {
      await set(-value);
      await set(value);
      await pe.barrier();
      same(array, [value, 0]);
      await pe.barrier();
    }
    await set(4);
    await refused(set(4, pe.size), 'INVALID_ARGUMENT');
    await refused(pe.put(flag, Float32Array.of(1), next(pe)), 'INVALID_ARGUMENT');
    buffer.resize(8);
    await refused(set(4), 'OUT_OF_RANGE');
    buffer.resize(4);
    await pe.barrier();

    // A signal that waits for its long put holds the line, and so the put behind the fence.
    const data = await pe.allocate(Uint8Array, 1 << 20);
    await set(5);
    pe.putSignalNbi(data, new Uint8Array(data.length), flag, 0, 6, 'set', next(pe));
    pe.fence();
    await set(7);
    await pe.barrier();
    same(array, [7, 0]);

    await pe.free(data);
    await set(8);
    await pe.free(array);
    // Another put leaves the link in use, as the last before the free did.
    await pe.put(other, new Int32Array(2), next(pe));
    await refused(set(8), 'NOT_SYMMETRIC');
  },

  async 'quiet completes non-blocking operations, and reports their errors once'(pe) {
    const array = await pe.allocate(Int32Array, 1000);
    const sent = filled(Int32Array, 1000, (i) => i * pe.size + pe.rank);
    const back = new Int32Array(1000);
    for (let i = 0; i < 1000; i++) pe.putNbi(array.subarray(i), sent.subarray(i, i + 1), next(pe));
    // The second must not take the first for finished.
    await Promise.race([pe.quiet(), pe.quiet()]);
    pe.getNbi(back, array, next(pe));
    await pe.quiet();
    same(back, sent);
    assert.equal(pe.putNbi(back, sent, 0), undefined);
    await refused(pe.quiet(), 'NOT_SYMMETRIC');
    await pe.quiet();
    if (pe.rank > 0) return pe.barrier();
    pe.getNbi(back, array, pe.size);
    await refused(pe.barrier(), 'INVALID_ARGUMENT');
  },

  async 'strided transfers touch only their elements'(pe) {
    const array = await pe.allocate(Int16Array, 12);
    await pe.putStrided(array.subarray(1), Int16Array.of(1, 0, 2, 0, 3), 5, 2, 3, next(pe));
    await pe.barrier();
    same(array, Int16Array.of(0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3));
    const back = new Int16Array(4).fill(9);
    await pe.getStrided(back, array.subarray(6), 3, 5, 2, next(pe));
    same(back, Int16Array.of(2, 9, 9, 3));
  },

  async 'a fence or a signal comes after its data, from the first use of a segment on'(pe) {
    const flags = await pe.allocate(BigUint64Array, 2);
    const data = await pe.allocate(Int32Array, 17 << 20);
    const ways = [
      (source, n) => pe.putSignalNbi(data, source, flags, 0, n, 'set', next(pe)),
      (source) => pe.putSignalNbi(data, source, flags, 0, 1n, 'add', next(pe)),
      (source, n) => {
        pe.putNbi(data, source, next(pe));
        pe.fence();
        pe.putNbi(flags, BigUint64Array.of(n), next(pe));
      },
    ];
    let round = 0n;
    for (const way of [ways[2], ...ways]) {
      for (const length of [200_000, 3]) {
        const source = new Int32Array(length).fill(Number(++round));
        way(source, round);
        assert.equal(await pe.waitUntil(flags, 0, '>=', round), round);
        same(data.subarray(0, length), source);
        await pe.barrier();
      }
    }
    await refused(pe.putSignal(data, data.subarray(0, 1), flags, 2, 1n, 'set', 0), 'OUT_OF_RANGE');
    await refused(
      pe.putSignal(data, data.subarray(0, 1), flags, 0, 1n, 'or', 0),
      'INVALID_ARGUMENT',
    );
    await pe.free(data);
  },

  async 'a put that loses its source midway sets no signal'(pe) {
    const flags = await pe.allocate(BigUint64Array, 1);
    const data = await pe.allocate(Uint8Array, 16 << 20);
    await pe.putSignal(data, new Uint8Array(1), flags, 0, 1n, 'set', next(pe));
    const source = new Uint8Array(data.length);
    const put = pe.putSignal(data, source, flags, 0, 2n, 'set', next(pe));
    structuredClone(source.buffer, { transfer: [source.buffer] });
    await refused(put, 'INVALID_ARGUMENT');
    await refused(pe.quiet(), 'INVALID_ARGUMENT');
    await pe.barrier();
    assert.equal(flags[0], 1n);
    await pe.free(data);
  },

  async 'atomics from all PEs, and from the owner, lose no update'(pe) {
    const counter = await pe.allocate(Int32Array, 1);
    const tickets = await pe.allocate(Uint8Array, 200 * pe.size);
    for (let i = 0; i < 200; i++) tickets[await pe.fetchAdd(counter, 0, 1, 0)]++;
    await pe.reduce(tickets, tickets, 'sum');
    same(tickets, new Uint8Array(tickets.length).fill(1));
  },

  async "atomics give the old element, in the array's own type"(pe) {
    const rank = next(pe);
    for (const Type of [Int32Array, Uint32Array, BigInt64Array, BigUint64Array]) {
      const array = await pe.allocate(Type, 2);
      const as = (n) => filled(Type, 1, () => n)[0];
      assert.equal(await pe.swap(array, 1, as(-2), rank), as(0));
      assert.equal(await pe.fetchAdd(array, 1, as(1), rank), as(-2));
      assert.equal(await pe.fetchAnd(array, 1, as(12), rank), as(-1));
      assert.equal(await pe.fetchOr(array, 1, as(5), rank), as(12));
      assert.equal(await pe.fetchXor(array, 1, as(6), rank), as(13));
      assert.equal(await pe.compareSwap(array, 1, as(0), as(1), rank), as(11));
      assert.equal(await pe.compareSwap(array, 1, as(11), as(-7), rank), as(11));
      assert.equal(await pe.fetch(array, 1, rank), as(-7));
      await refused(pe.fetchAdd(array, 1, 0.5, rank), 'INVALID_ARGUMENT');
    }
    const floats = await pe.allocate(Float64Array, 1);
    assert.equal(await pe.swap(floats, 0, 0.1, rank), 0);
    assert.equal(await pe.fetch(floats, 0, rank), 0.1);
    await refused(pe.fetchAdd(floats, 0, 1, rank), 'INVALID_ARGUMENT', /integers/);
    await refused(pe.swap(await pe.allocate(Int16Array, 2), 0, 1, rank), 'INVALID_ARGUMENT');
  },

  async "a wait compares as its array's type does, and can time out"(pe) {
    for (const [Type, comparison, bound, value] of [
      [Uint32Array, '>', 1, 2 ** 32 - 1],
      [Int32Array, '<', 0, -1],
      [Uint8Array, '==', 200, 200],
      [Float64Array, '<=', -0.5, -0.75],
      [BigUint64Array, '!=', 0n, 2n ** 63n],
    ]) {
      const array = await pe.allocate(Type, 3);
      assert.equal(pe.test(array, 2, comparison, bound), false);
      await refused(pe.waitUntil(array, 2, comparison, bound, { timeout: 1 }), 'TIMEOUT');
      await refused(pe.waitUntil(array, 2, '=', bound), 'INVALID_ARGUMENT');
      await pe.barrier();
      const waiting = pe.waitUntil(array, 2, comparison, bound);
      await pe.put(array.subarray(2), Type.of(value), next(pe));
      assert.equal(await waiting, value);
      assert.equal(pe.test(array, 2, comparison, bound), true);
    }
  },

  async 'waitUntilAny gives each element in turn, and waitUntilAll waits for the last'(pe) {
    const flags = await pe.allocate(Int32Array, pe.size);
    const announce = async (value) => {
      await sleep(pe.rank);
      for (const rank of ranks(pe)) await pe.swap(flags, pe.rank, value, rank);
    };
    const exclude = new Uint8Array(pe.size);
    const first = announce(1);
    for (let i = 0; i < pe.size; i++) exclude[await pe.waitUntilAny(flags, '==', 1, { exclude })]++;
    same(exclude, new Uint8Array(pe.size).fill(1));
    assert.equal(await pe.waitUntilAny(flags, '==', 1, { exclude }), -1);
    assert.deepEqual(await pe.waitUntilSome(flags, '==', 1), ranks(pe));
    const seen = new Set();
    for (let i = 0; i < pe.size; i++) seen.add(await pe.waitUntilAny(flags, '==', 1));
    assert.equal(seen.size, pe.size);
    await refused(pe.waitUntilAny(flags, '>', 1, { signal: AbortSignal.timeout(1) }), 'ABORTED');
    await first;
    await pe.barrier();
    const wanted = filled(Int32Array, pe.size, (rank) => rank + 2);
    await Promise.all([
      announce(pe.rank + 2),
      pe.waitUntilAll(flags, '==', wanted).then(() => same(flags, wanted)),
    ]);
  },

  async 'a loop of satisfied waits lets timers fire'(pe) {
    const flag = await pe.allocate(Int32Array, 1);
    let fired = false;
    setTimeout(() => (fired = true), 1);
    let waits = 0;
    while (!fired && waits++ < 1e7) await pe.waitUntil(flag, 0, '==', 0);
    assert.ok(fired);
  },

  async 'a lock guards a read and a write, among PEs and among the tasks of one'(pe) {
    const lock = await pe.allocate(BigInt64Array, 2);
    const count = await pe.allocate(Int32Array, 1);
    const task = async () => {
      for (let i = 0; i < 10; i++) {
        const seen = new Int32Array(1);
        await pe.lock(lock, 1);
        await pe.get(seen, count, 0);
        await turn();
        pe.putNbi(count, Int32Array.of(seen[0] + 1), 0);
        await pe.unlock(lock, 1);
      }
    };
    await Promise.all([task(), task()]);
    await pe.barrier();
    assert.equal(await pe.fetch(count, 0, 0), 20 * pe.size);
    await refused(pe.unlock(lock), 'INVALID_ARGUMENT', /does not hold/);
  },

  async 'a held lock refuses tryLock, and a lock that timed out is passed on'(pe) {
    const lock = await pe.allocate(Int32Array, 1);
    if (pe.rank === 0) assert.equal(await pe.tryLock(lock), true);
    await pe.barrier();
    assert.equal(await pe.tryLock(lock), false);
    await refused(pe.lock(lock, 0, { timeout: 2 }), 'TIMEOUT');
    await pe.barrier();
    if (pe.rank === 0) await pe.unlock(lock);
    await pe.lock(lock);
    await pe.unlock(lock);
  },

  async 'messages keep their order, and pass collectives by'(pe) {
    const sizes = [1, 0, 1 << 20, 5];
    const sends = sizes.map((size) => pe.send(Buffer.alloc(size, pe.rank), next(pe)));
    await pe.barrier();
    for (const [i, size] of sizes.entries()) {
      const { rank, data } = await pe.receive(i % 2 ? previous(pe) : undefined);
      assert.equal(rank, previous(pe));
      assert.ok(data.equals(Buffer.alloc(size, rank)));
    }
    await Promise.all(sends);
    await refused(pe.receive(undefined, { timeout: 1 }), 'TIMEOUT');
    await pe.barrier();
    let matched = false;
    const sent = pe
      .send(Buffer.of(1), next(pe), { synchronous: true })
      .then(() => (matched = true));
    await pe.barrier();
    assert.equal(matched, false);
    await pe.barrier();
    await Promise.all([sent, pe.receive(previous(pe))]);
  },
};
