// Every PE prints its process id. Then PE 1 ends in the named way, while the others wait for it.
import { spawn } from 'node:child_process';
import { init } from '../../../hawser/dist/shmem.js';

const way = process.argv[2];
if (way === 'never joins' && process.env.PMI_RANK === '1') process.exit(0);
const pe = await init();
const flag = await pe.allocate(Int32Array, 1);
process.on('SIGINT', () => console.log('interrupted'));
console.log(`pid ${process.pid}`);
if (way === 'waits') {
  console.log(`pid ${spawn('sleep', ['100'], { stdio: 'ignore' }).pid}`);
}
await pe.barrier();

if (pe.rank === 1) {
  if (way === 'throws') throw new Error('No more rope');
  if (way === 'is killed') process.kill(process.pid, 'SIGKILL');
  if (way === 'calls exit') pe.exit(7);
  if (way === 'calls exit with 0') pe.exit(0);
  if (way === 'exits early') process.exit(0);
}
// One waits on memory, which no connection's end disturbs, and one in a collective.
await (pe.rank === 0 ? pe.waitUntil(flag, 0, '==', 1) : pe.barrier());
