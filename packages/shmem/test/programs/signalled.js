// Every PE prints its process id. Then it computes for ever, or reports the signals that it gets.
import { writeSync } from 'node:fs';
import { url } from 'node:inspector';
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init();
process.on('SIGUSR2', () => console.log(`SIGUSR2 with debugger ${url()}`));
await pe.barrier();
writeSync(1, `pid ${process.pid}\n`);
if (process.argv[2] === 'computes') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
