import test from 'ava';
import { fakeCudaEnv } from '../../native/test/fakes/index.js';
import { declareScenarios, runJob } from './job.js';
import { scenarios } from './scenarios/cuda.js';

for (const [transports, size] of [
  ['all', 3],
  ['tcp', 2],
]) {
  const env = { ...fakeCudaEnv, HAWSER_TRANSPORTS: transports };
  const run = () => runJob(size, 'play', { args: ['cuda'], env });
  declareScenarios(test, `on the fake driver, by ${transports}`, scenarios, size, run);
}
