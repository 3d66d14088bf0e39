import { once } from 'node:events';
import test from 'ava';
import { launchers, program, start } from './job.js';

test('a collective that stalls warns of the PE that it waits for, and a signal shows it again', async (t) => {
  const env = { HAWSER_CORE_STALL_WARNING: 500, HAWSER_CORE_DUMP_SIGNAL: 'SIGUSR1' };
  const { child, ended } = start(
    [...launchers['hawser run'](2), program('differing'), 'barrier', 'nothing'],
    env,
  );
  let said = '';
  const says = async (pattern) => {
    while (!pattern.test(said)) await once(child.stderr, 'data');
  };
  child.stderr.on('data', (text) => (said += text));
  await says(/PE 0 has waited over 500 ms in barrier for PE 1/);
  child.kill('SIGUSR1');
  await says(/PE 0 is process \d+, in barrier, waiting for PE 1/);
  await says(/PE 1 is process \d+, in no collective/);
  child.kill('SIGTERM');
  const { status, stderr } = await ended;
  t.deepEqual([status, stderr.match(/in barrier for/g).length], [143, 1]);
});
