import assert from 'node:assert/strict';
import { filled, next, previous, refused, same } from './cast.js';

const BYTES = 1 << 20;
const memory = 'cuda:0';
const pattern = (seed) => filled(Uint8Array, BYTES, (i) => i * 31 + (i >> 8) + seed);

async function contents(region) {
  const bytes = new Uint8Array(region.byteLength);
  await region.read(bytes);
  return bytes;
}

export const scenarios = {
  async 'put and get move bytes between any mix of host and CUDA memory'(pe) {
    const region = await pe.allocateRegion(2 * BYTES, { memory });
    const [low, high] = [region.subregion(0, BYTES), region.subregion(BYTES, BYTES)];
    same(await contents(high), new Uint8Array(BYTES));
    await pe.put(low, pattern(pe.rank), next(pe));
    await pe.barrier();
    await pe.put(high, low, previous(pe));
    await pe.barrier();
    same(await contents(low), pattern(previous(pe)));
    same(await contents(high), pattern(pe.rank));

    const [onHost, onDevice] = [new Uint8Array(BYTES), pe.context.allocate(BYTES, { memory })];
    await pe.get(onHost, high, next(pe));
    await pe.get(onDevice, high, pe.rank);
    same(onHost, pattern(next(pe)));
    same(await contents(onDevice), pattern(pe.rank));
    await onDevice.free();
    await pe.free(region);
    await refused(pe.put(low, onHost, 0), 'NOT_SYMMETRIC');
  },

  async 'a signal in host or CUDA memory comes after its CUDA data'(pe) {
    const data = await pe.allocateRegion(BYTES, { memory });
    const source = pe.context.allocate(BYTES, { memory });
    const onDevice = await pe.allocateRegion(16, { memory });
    for (const signals of [await pe.allocate(BigUint64Array, 2), onDevice]) {
      for (const round of [1, 2, 3]) {
        await source.write(pattern(pe.rank + round));
        const [operation, value] = round === 2 ? ['set', 2n] : ['add', 1n];
        pe.putSignalNbi(data, source, signals, 1, value, operation, next(pe));
        await pe.waitUntil(signals, 1, '==', BigInt(round));
        same(await contents(data), pattern(previous(pe) + round));
        await pe.barrier();
      }
    }
    assert.throws(() => pe.test(onDevice, 1, '==', 3n), { code: 'HAWSER_UNSUPPORTED' });
  },

  async 'a GPU that one PE lacks is an error on all'(pe) {
    await refused(pe.allocateRegion(8, { memory: pe.rank ? 'cuda:99' : memory }), 'NO_DEVICE');
    await refused(pe.allocateRegion(8, { memory: pe.rank ? 'host' : memory }), 'INVALID_ARGUMENT');
  },
};
