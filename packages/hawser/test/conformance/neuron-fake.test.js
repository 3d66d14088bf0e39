import { fakeEnv } from '../../../native/test/fakes/aws.js';
import { conform } from './declare.js';

const launch = { env: fakeEnv('neuron') };

await conform({
  'Neuron memory on the fake runtime, staged through shm': {
    transport: 'shm',
    memory: ['neuron:0'],
    origin: launch,
    target: launch,
  },
});
