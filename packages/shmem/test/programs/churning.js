// Allocates and frees 2 GiB of arrays between small ones that stay, and awaits nothing but Hawser.
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init();
const before = process.memoryUsage.rss();
const kept = [];
let most = 0;
for (let round = 0; round < 512; round++) {
  const array = (await pe.allocate(Uint8Array, 4 << 20)).fill(1);
  kept.push(await pe.allocate(Int32Array, 1));
  await pe.free(array);
  most = Math.max(most, process.memoryUsage.rss() - before);
}
console.log(Math.ceil(most / 2 ** 20));
await pe.finalize();
