// Collectives, signals and atomics, each checked, until the file that its argument names exists.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init();
const { rank, size } = pe;
const LENGTH = 20_000;
const [source, result] = [
  await pe.allocate(Int32Array, LENGTH),
  await pe.allocate(Int32Array, LENGTH),
];
const [signals, counter] = [await pe.allocate(BigUint64Array, 1), await pe.allocate(Int32Array, 1)];
const isAll = (array, value) => array.every((each) => each === value);
console.log(`pid ${process.pid}`);

for (let round = 1; ; round++) {
  const length = round % 2 === 0 ? LENGTH : 4;
  const [from, to] = [source.subarray(0, length), result.subarray(0, length)];
  from.fill(round + rank);
  await pe.reduce(to, from, 'sum');
  assert.ok(isAll(to, size * round + (size * (size - 1)) / 2), 'Wrong bytes in a sum');
  await pe.barrier();

  await pe.putSignal(to, from, signals, 0, BigInt(round), 'set', (rank + 1) % size);
  await pe.waitUntil(signals, 0, '==', BigInt(round));
  assert.ok(isAll(to, round + ((rank + size - 1) % size)), 'Wrong bytes behind a signal');
  await pe.fetchAdd(counter, 0, 1, 0);
  await pe.barrier();
  if (rank === 0) assert.equal(counter[0], size * round, 'Wrong bytes in a counter');

  const root = round % size;
  from.fill(existsSync(process.argv[2]) ? -1 : round);
  await pe.broadcast(to, from, root);
  if (isAll(to, -1)) break;
  assert.ok(isAll(to, round), 'Wrong bytes in a broadcast');
}
await pe.finalize();
