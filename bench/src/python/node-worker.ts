// What worker.py does with pages, in Node.
import { open } from 'hawser';
import type { PythonJob } from '../sides/job.js';

const [json = '', address = ''] = process.argv.slice(2);
const { bytes, stride, taken } = JSON.parse(json) as PythonJob;
const pageBytes = Number(taken);
const count = bytes / pageBytes;
const order = Uint32Array.from({ length: count }, (_, i) => (i * 389) % count);

const context = await open({ transports: 'tcp' });
const peer = await context.connect(address);
void peer.closed.then(() => process.exit());
const remote = await peer.attach((await peer.receive()).data);
const room = context.allocate(bytes);
const words = room.view(Uint32Array);
for (;;) {
  await peer.receive();
  await remote.getPages(room, { pageBytes, from: order, to: order });
  let sum = 0;
  for (let i = 0; i < words.length; i += stride) sum = (sum + words[i]!) >>> 0;
  await peer.send(Uint32Array.of(sum));
}
