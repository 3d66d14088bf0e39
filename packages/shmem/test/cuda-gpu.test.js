import test from 'ava';
import { hasGpu } from '../../native/test/fakes/index.js';
import { declareScenarios, runJob } from './job.js';
import { scenarios } from './scenarios/cuda.js';

const declare = hasGpu ? test : test.skip;
declareScenarios(declare, 'on a GPU', scenarios, 3, () => runJob(3, 'play', { args: ['cuda'] }));
