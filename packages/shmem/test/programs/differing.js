// PE 1 makes the second of the named calls, and every other PE the first.
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init();
const array = await pe.allocate(Int32Array, 1);
const calls = {
  barrier: () => pe.barrier(),
  reduce: () => pe.reduce(array, array, 'sum'),
  broadcast: () => pe.broadcast(array, array, 0),
  nothing() {},
  finalize: () => pe.finalize(),
};
console.log(`pid ${process.pid}`);
await calls[process.argv[pe.rank === 1 ? 3 : 2]]();
await pe.waitUntil(array, 0, '==', -1);
