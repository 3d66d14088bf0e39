import test from 'ava';
import { start } from '../api/program.js';
import { hawser } from './declare.js';

test('a program that prepares a suite and runs none of it exits', async (t) => {
  async function prepare(_, module) {
    const { prepareSuite } = await import(new URL('conformance.js', module));
    const { checks } = await prepareSuite({
      module,
      transport: 'tcp',
      options: { transports: 'tcp' },
    });
    console.log(checks.length);
  }
  const { status, stdout, stderr } = await start(t, prepare, hawser).ended;
  t.deepEqual([status, stderr], [0, '']);
  t.true(Number(stdout) > 0);
});
