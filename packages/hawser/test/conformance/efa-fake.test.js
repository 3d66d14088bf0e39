import { fakeEnv } from '../../../native/test/fakes/aws.js';
import { noHeaders } from '../../../fabric/test/libraries.js';
import { conform } from './declare.js';
import { efaSubject } from './efa-subjects.js';

const env = { ...fakeEnv('fabric', 'neuron'), FAKE_NRT_HOST: String(process.pid) };

await conform({
  'the fake efa-direct, with Neuron memory': efaSubject(['neuron:1'], env, noHeaders),
});
