// Programs for freeing.test.js. Each runs in a process of its own, with or without the addon.
import assert from 'node:assert/strict';
import { randomFill, randomFillSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { stalledWrite } from '../../../conformance/dist/bytes/stalled-write.js';

const MIB = 1 << 20;
const descriptors = () => readdirSync('/proc/self/fd').length;
const mappings = () => readFileSync('/proc/self/maps', 'utf8').split('memfd:hawser').length;

async function collect() {
  for (let i = 0; i < 3; i++) await turn().then(globalThis.gc).then(turn);
}

/** Asserts that a write carries the region's bytes, though `end` frees them while it is pending. */
async function outlives(open, region, end) {
  const expected = Buffer.from(randomFillSync(region.bytes));
  const finish = await stalledWrite(region.bytes);
  await end();
  await collect();
  const later = await open();
  for (let i = 0; i < 4; i++) later.allocate(region.byteLength).bytes.fill(0xdd);
  assert.ok(expected.equals(await finish()));
}

/** The most that a measure grows by while `step` is repeated. Only Hawser is awaited. */
async function growth(measure, rounds, step) {
  const before = measure();
  let most = 0;
  for (let round = 0; round < rounds; round++) {
    await step();
    if (round % Math.ceil(rounds / 50) === 0) most = Math.max(most, measure() - before);
  }
  return most;
}

async function useAndFree(region) {
  region.bytes.fill(1);
  await region.free();
}

export const everywhere = {
  async 'a pending write outlives a subregion and then its parent'(open) {
    const parent = (await open()).allocate(4 * MIB);
    const part = parent.subregion(MIB, 2 * MIB);
    await outlives(open, part, () => part.free().then(() => parent.free()));
  },

  async 'a pending write outlives its context'(open) {
    const context = await open();
    await outlives(open, context.allocate(2 * MIB), () => context.close());
  },

  async 'a pending write outlives a registered view and the region behind it'(open) {
    const [owner, other] = [await open(), await open()];
    const registered = other.register(owner.allocate(4 * MIB).bytes.subarray(MIB));
    await outlives(open, registered, () => owner.close().then(() => other.close()));
  },

  async "a thread of Node's that fills a freed region harms no other"(open) {
    const context = await open();
    const region = context.allocate(128 * MIB);
    const filled = promisify(randomFill)(region.bytes);
    await region.free();
    await collect();
    const later = context.allocate(128 * MIB);
    await filled;
    assert.ok(Buffer.alloc(later.byteLength).equals(later.bytes));
  },

  async 'zlib finishes with the bytes of a freed region'(open) {
    const context = await open();
    for (const [pack, unpack] of [
      [zlib.gzip, zlib.gunzipSync],
      [zlib.brotliCompress, zlib.brotliDecompressSync],
    ]) {
      const region = context.allocate(100_000);
      const expected = Buffer.from(randomFillSync(region.bytes));
      const packed = promisify(pack)(region.bytes);
      await region.free();
      assert.ok(expected.equals(unpack(await packed)));
    }
  },

  async 'a loop of allocate and free holds a bounded part of what it used'(open) {
    const context = await open();
    const freed = [];
    const most = await growth(process.memoryUsage.rss, 256, () => {
      freed.push(context.allocate(8 * MIB));
      return useAndFree(freed.at(-1));
    });
    assert.ok(most < 512 * MIB, `${most / MIB} of 2048 MiB`);
  },
};

export const withAddon = {
  async 'a loop on small regions holds no descriptors, and a bounded number of mappings'(open) {
    const context = await open();
    const step = () => useAndFree(context.allocate(64));
    assert.equal(await growth(descriptors, 500, step), 0);
    const most = await growth(mappings, 20_000, step);
    assert.ok(most < 8000, `${most} of 20,000 mappings`);
  },

  async 'a region whose views only Hawser used is unmapped without a collection'(open) {
    const context = await open();
    const most = await growth(mappings, 50, async () => {
      const region = context.allocate(4096);
      await region.write(Buffer.alloc(8));
      await region.free();
    });
    assert.ok(most <= 1, `${most} mappings`);
  },

  async 'an idle process gets its pages back'(open) {
    const context = await open();
    const before = mappings();
    await useAndFree(context.allocate(MIB));
    assert.equal(mappings(), before + 1);
    // The test turns off the collection that V8 may start by itself in an idle process.
    while (mappings() > before) await sleep(200);
  },

  async "wrapped memory's owner is held until the views of it are collected"(open) {
    const context = await open();
    const held = {};
    const owner = await (async () => {
      const keepAlive = new Uint8Array(4096);
      const registered = context.register(keepAlive);
      const { address } = registered;
      await registered.free();
      held.region = context.wrap({ address, byteLength: 4096, keepAlive });
      return new WeakRef(keepAlive);
    })();
    held.view = held.region.bytes;
    await held.region.free();
    await collect();
    assert.ok(owner.deref());
    delete held.view;
    await collect();
    assert.equal(owner.deref(), undefined);
  },
};

const [name] = process.argv.slice(2);
if (name !== undefined && process.argv[1].endsWith('freeing-programs.js')) {
  const from = process.execArgv.includes('--no-addons')
    ? '../conformance/without-addon.js'
    : 'hawser';
  await { ...everywhere, ...withAddon }[name]((await import(from)).open);
  console.log('passed');
}
