// Plays the scenarios of the named files, in order. The first failure ends the job.
import { init } from '../../../hawser/dist/shmem.js';

const pe = await init();
for (const file of process.argv.slice(2)) {
  const { scenarios } = await import(`../scenarios/${file}.js`);
  for (const [name, play] of Object.entries(scenarios)) {
    await play(pe);
    await pe.barrier();
    console.log(`passed: ${name};`);
  }
}
await pe.finalize();
