import { fakeCudaEnv as env } from '../../../native/test/fakes/index.js';
import { cudaSubjects } from './cuda-subjects.js';
import { conform } from './declare.js';

await conform(cudaSubjects('on the fake driver', { origin: { env }, target: { env } }));
