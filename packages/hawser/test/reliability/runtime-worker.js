import { parentPort, workerData } from 'node:worker_threads';
import { openSubject } from './open-subject.js';
import { coreSettings, Traffic } from './traffic.js';

const { subject, seed, address } = workerData;
const context = await openSubject(subject, coreSettings(seed));
new Traffic(context, await context.connect(address), subject, seed, 1);
parentPort.postMessage('busy');
parentPort.on('message', (how) => {
  if (how === 'exit') process.exit(0);
  throw new Error('On purpose');
});
