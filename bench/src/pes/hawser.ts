// One of two PEs. Rank 0 prints the seconds that one operation takes.
import { init } from 'hawser/shmem';
import { secondsEach } from '../sides/timing.js';
import type { PeJob } from './launch.js';

const LENGTH = (1 << 20) / 8;

const pe = await init();
const { rank } = pe;
const flag = await pe.allocate(Int32Array, 1);
const order = await pe.allocate(Float64Array, 1);
const terms = await pe.allocate(Float64Array, LENGTH);
const sums = await pe.allocate(Float64Array, LENGTH);
for (let i = 0; i < LENGTH; i++) terms[i] = i + rank;
const round = new Int32Array(1);

const operations: Record<PeJob['operation'], (count: number) => Promise<void>> = {
  async put(count) {
    for (let i = 0; i < count; i++) {
      round[0]!++;
      if (rank === 0) await pe.put(flag, round, 1);
      await pe.waitUntil(flag, 0, '==', round[0]!);
      if (rank === 1) await pe.put(flag, round, 0);
    }
  },
  async barrier(count) {
    for (let i = 0; i < count; i++) await pe.barrier();
  },
  async sum(count) {
    sums.fill(0);
    for (let i = 0; i < count; i++) await pe.reduce(sums, terms, 'sum');
    if (sums.some((sum, i) => sum !== 2 * i + 1)) throw new Error('The sum is wrong.');
  },
};

const name = process.argv[2] as PeJob['operation'];

/** Rank 0's count holds for both, and 0 is the end. */
async function run(count: number): Promise<void> {
  await pe.broadcast(order, Float64Array.of(count), 0);
  if (order[0]! > 0) await operations[name](order[0]!);
}

if (rank === 0) {
  const seconds = await secondsEach(run, () => undefined);
  await run(0);
  console.log(`figure ${name === 'put' ? seconds / 2 : seconds}`);
} else {
  do await run(0);
  while (order[0]! > 0);
}
await pe.finalize();
