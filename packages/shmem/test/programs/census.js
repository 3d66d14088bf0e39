// Passes a barrier, and prints what this PE has of the job.
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init(process.argv[2] && JSON.parse(process.argv[2]));
await pe.barrier();
const { peers } = pe.context.stats();
await pe.sync();
await pe.finalize();
console.log(JSON.stringify({ rank: pe.rank, size: pe.size, peers }));
