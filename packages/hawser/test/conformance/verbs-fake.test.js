import { noHeaders } from '../../../fabric/test/libraries.js';
import { fakeVerbsEnv } from '../../../native/test/fakes/aws.js';
import { conform, NO_MAPS } from './declare.js';

const env = fakeVerbsEnv('cuda');

await conform({
  'the fake verbs, with CUDA memory': {
    unavailable: noHeaders,
    transport: 'verbs',
    // So that device memory cannot pass by being staged.
    options: { transports: 'verbs', strict: true },
    memory: ['cuda:1'],
    origin: { env },
    target: { env },
    skips: [NO_MAPS],
  },
});
