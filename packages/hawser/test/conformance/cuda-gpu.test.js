import { hasGpu } from '../../../native/test/fakes/index.js';
import { cudaSubjects } from './cuda-subjects.js';
import { conform } from './declare.js';

await conform(cudaSubjects('on a GPU', { unavailable: !hasGpu && 'there is no GPU' }));
