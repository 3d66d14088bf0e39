// Another context of the process, which keeps an idle mapping. It also runs as a worker.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { open } from '../../../hawser/dist/index.js';

export async function hold(address, key) {
  const context = await open({ strict: true });
  const remote = await (await context.connect(address)).attach(key);
  await remote.get(Buffer.alloc(8));
  return context;
}

if (parentPort) {
  const context = await hold(workerData.address, workerData.key);
  parentPort.postMessage('mapped');
  await once(parentPort, 'message');
  while (context.stats().transports['cuda-ipc'].counters.mappings > 0) await sleep(1);
  parentPort.postMessage('unmapped');
}
