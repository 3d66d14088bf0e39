// Puts noise through a key from a worker thread, ten times over.
import { parentPort, workerData } from 'node:worker_threads';
import { open } from '../../../hawser/dist/index.js';

const { address, key, bytes, offset, options } = workerData;
const context = await open({ strict: true, ...options });
const remote = await (await context.connect(address)).attach(key);
const source = context.allocate(bytes.length, { memory: 'cuda' });
await source.write(bytes);
for (let i = 0; i < 10; i++) await remote.put(source, offset);
parentPort.postMessage(remote.transport);
await context.close();
