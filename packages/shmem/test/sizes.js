import test from 'ava';
import { declareScenarios, runJob } from './job.js';
import { scenarios as collectives } from './scenarios/collectives.js';
import { scenarios as memory } from './scenarios/memory.js';
import { scenarios as operations } from './scenarios/operations.js';
import { scenarios as teams } from './scenarios/teams.js';

export function declareSizes(transport) {
  const args = ['memory', 'operations', 'teams', 'collectives'];
  for (const size of [1, 2, 3, 8]) {
    const run = () => runJob(size, 'play', { args, env: { HAWSER_TRANSPORTS: transport } });
    const scenarios = { ...memory, ...operations, ...teams, ...collectives };
    declareScenarios(test.serial, `${size} on ${transport}`, scenarios, size, run);
  }
}
