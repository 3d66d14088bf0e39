// Once PE 0 has the key, PE 1 stops its event loop, and PE 0 counts its own calls into the addon.
import { init } from '../../../hawser/dist/shmem.js';
import { addon } from '../../../native/dist/index.js';

const pe = await init();
const [data, flags] = [await pe.allocate(Float64Array, 512), await pe.allocate(Int32Array, 2)];
if (pe.rank === 1) {
  while (!pe.test(flags, 0, '==', 100));
} else {
  // The first operation on a segment opens a view of it.
  await pe.fetch(flags, 0, 1);
  let calls = 0;
  const native = addon();
  for (const [name, call] of Object.entries(native)) {
    native[name] = (...args) => (calls++, call(...args));
  }
  const counted = async (operate) => {
    await new Promise(setImmediate);
    const before = calls;
    const operation = operate();
    const made = calls - before;
    await operation;
    return made;
  };
  let made = 0;
  for (let i = 0; i < 100; i++) {
    made += await counted(() => pe.put(data, new Float64Array(i % 2 ? 1 : 512), 1));
    made += await counted(() => pe.waitUntil(flags, 1, '==', 0));
    made += await counted(() => pe.fetchAdd(flags, 0, 1, 1));
  }
  console.log(made, (await counted(() => pe.context.allocate(1))) > 0);
}
await pe.finalize();
