// PE 1 fails to start in the named way.
import { setTimeout as sleep } from 'node:timers/promises';
import { init } from '../../../hawser/dist/shmem.js';

const way = process.argv[2];
const second = (process.env.PMI_RANK ?? process.env.PMIX_RANK) === '1';
console.log(`pid ${process.pid}`);
if (way === 'has a wrong setting') {
  await init({ settings: { shmem: { connect: second ? 'soon' : 'lazy' } } });
} else if (way === 'has another heap size, and catches the error') {
  await init({ settings: { shmem: { heapSize: second ? '1m' : '2m' } } }).catch(() => sleep(1e6));
} else if (!second) {
  await sleep(1e6);
} else if (way === 'waits in vain') {
  await init({ settings: { shmem: { startTimeout: 200 } } });
} else {
  // The warning comes only while it waits at the launcher's fence.
  process.on('warning', () => process.exit(5));
  await init({ settings: { core: { stallWarning: 300 } } });
}
