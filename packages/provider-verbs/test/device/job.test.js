import { declareScenarios, launchers, program, start } from '../../../shmem/test/job.js';
import { scenarios as collectives } from '../../../shmem/test/scenarios/collectives.js';
import { scenarios as operations } from '../../../shmem/test/scenarios/operations.js';
import { PATIENCE, subjects } from './subjects.js';

const SIZE = 3;
const command = [...launchers['hawser run'](SIZE), process.execPath, program('play')];

for (const { test, env } of subjects) {
  const variables = { ...env, HAWSER_TRANSPORTS: 'verbs', HAWSER_STRICT: '1' };
  const run = () => start([...command, 'operations', 'collectives'], variables, '', PATIENCE).ended;
  declareScenarios(test, `a job of ${SIZE} PEs`, { ...operations, ...collectives }, SIZE, run);
}
