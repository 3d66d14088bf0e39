// One process of a pair. The receiver has only a job; the sender is also told an address, by IPC.
import { once } from 'node:events';
import type { Job, Report } from './job.js';

const [role, json = ''] = process.argv.slice(2);
const job = JSON.parse(json) as Job;
const report = (message: Report) => process.send?.(message);
const told = once(process, 'message') as Promise<[string]>;
process.on('disconnect', () => process.exit());

// Only the library under test is loaded: the other may not be installed.
if (job.work === 'python') {
  // The sender starts its own Python, so the receiver has no part.
  if (role === 'receiver') report({ address: '' });
  else report({ figure: await (await import('../python/hand-over.js')).timeHandOver(job) });
} else if (job.work === 'serving') {
  const side = await import('../serving/sides.js');
  if (role === 'receiver') await side.receive(job, (address) => report({ address }));
  else report({ figure: await side.send(job, (await told)[0]) });
} else {
  const side = await (job.work === 'zeromq'
    ? import('./zeromq.js')
    : job.work === 'plain-echo'
      ? import('./plain-echo.js')
      : import('./hawser.js'));
  if (role === 'receiver') await side.receive(job as never, (address) => report({ address }));
  else report({ figure: await side.send(job as never, (await told)[0]) });
}
