import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { declareScenarios, installed, launchers, program, start } from './job.js';
import { scenarios } from './scenarios/hosts.js';

const shell = fileURLToPath(new URL('remote-shell.sh', import.meta.url));
const prefix = `hawser-pes-${process.pid}`;
const ip = (line) => execFileSync('ip', line.split(' '));
const hosts = '10.77.0.1:2,10.77.0.2:2';
const made = [1, 2].filter((n) => spawnSync('ip', ['netns', 'add', `${prefix}-${n}`]).status === 0);

test.before(() => {
  if (made.length < 2) return;
  ip(`link add wire netns ${prefix}-1 type veth peer name wire netns ${prefix}-2`);
  for (const n of made) {
    ip(`-n ${prefix}-${n} address add 10.77.0.${n}/24 dev wire`);
    for (const device of ['lo', 'wire']) ip(`-n ${prefix}-${n} link set ${device} up`);
  }
});

process.on('exit', () => made.forEach((n) => ip(`netns delete ${prefix}-${n}`)));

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
  const possible = made.length === 2 && installed(command[0]);
  const run = () =>
    start([shell, '10.77.0.1', ...command.map((word) => `'${word}'`)], { NAMESPACES: prefix })
      .ended;
  const where = `${launcher} across two network namespaces`;
  declareScenarios(possible ? test.serial : test.serial.skip, where, scenarios, 4, run);
}
