// One side of namespaces.test.js. It runs the steps that its parent names.
import { createHash, randomBytes } from 'node:crypto';
import { open } from '../../hawser/dist/index.js';

const context = await open({ transports: 'tcp', settings: { tcp: JSON.parse(process.argv[2]) } });
const hash = (bytes) => createHash('sha256').update(bytes).digest('hex');
const data = randomBytes(16 << 20);
let peer, region, remote;

const steps = {
  offer() {
    region = context.allocate(data.length);
    return { address: context.address, key: region.export() };
  },
  async accept() {
    peer = await context.accept();
  },
  async attach({ address, key }) {
    peer = await context.connect(address);
    remote = await peer.attach(key);
  },
  async put() {
    await remote.put(data, 0);
    await peer.flush();
    return hash(data);
  },
  /** Leaves unacknowledged bytes on both the control link and the data connection. */
  async putAndAttach({ key }) {
    const outcomes = await Promise.allSettled([steps.put(), peer.attach(key)]);
    return outcomes.map(({ reason }) => reason?.code);
  },
  block(milliseconds) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  },
  hash: () => hash(region.bytes),
  close: () => peer.close(),
  closed: async () => (await peer.closed)?.code,
};

process.on('disconnect', () => process.exit());
process.on('message', ({ step, argument }) => {
  Promise.resolve(argument)
    .then(steps[step])
    .then(
      (value) => process.send({ value }),
      (error) => process.send({ error: error.stack }),
    );
});
process.send({});
