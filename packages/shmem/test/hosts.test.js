import { fileURLToPath } from 'node:url';
import test from 'ava';
import { makeTwoHosts, obstacle } from '../../../test/namespaces.js';
import { declareScenarios, installed, launchers, program, start } from './job.js';
import { scenarios } from './scenarios/hosts.js';

const shell = fileURLToPath(new URL('remote-shell.sh', import.meta.url));
const hosts = '10.77.0.1:2,10.77.0.2:2';
const prefix = obstacle ? '' : makeTwoHosts((n) => `10.77.0.${n}/24`)[0].replace(/-1$/, '');

for (const [launcher, flags] of Object.entries({
  mpirun: ['--mca', 'plm_rsh_agent', shell, '--host', hosts],
  mpiexec: [
    '-launcher',
    'rsh',
    '-launcher-exec',
    shell,
    '-localhost',
    '10.77.0.1',
    '-hosts',
    hosts,
  ],
})) {
  const command = [...launchers[launcher](4), ...flags, process.execPath, program('play'), 'hosts'];
  const possible = !obstacle && installed(command[0]);
  const run = () =>
    start([shell, '10.77.0.1', ...command.map((word) => `'${word}'`)], { NAMESPACES: prefix })
      .ended;
  const where = `${launcher} across two network namespaces`;
  declareScenarios(possible ? test.serial : test.serial.skip, where, scenarios, 4, run);
}
