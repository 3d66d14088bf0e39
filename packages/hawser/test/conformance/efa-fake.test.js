import { fakeEnv } from '../../../native/test/fakes/aws.js';
import { noHeaders } from '../../../provider-efa/test/libraries.js';
import { conform, NO_MAPS } from './declare.js';

const env = fakeEnv('fabric', 'cuda', 'neuron');

await conform({
  'the fake efa-direct, with CUDA and Neuron memory': {
    unavailable: noHeaders,
    transport: 'efa',
    options: { transports: 'efa', strict: true },
    memory: ['cuda:1', 'neuron:0'],
    origin: { env },
    target: { env },
    skips: [NO_MAPS],
  },
});
