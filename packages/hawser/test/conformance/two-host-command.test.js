import { fileURLToPath } from 'node:url';
import ava from 'ava';
import { inside, makeTwoHosts, obstacle } from '../../../../test/namespaces.js';
import { start } from '../../../shmem/test/job.js';

const bin = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const courier = fileURLToPath(new URL('providers/courier.js', import.meta.url));
const hosts = obstacle ? [] : makeTwoHosts();
const test = obstacle ? ava.serial.skip : ava.serial;

const conformance = (host, args) =>
  start([...inside(hosts[host]), process.execPath, bin, 'conformance', ...args]);

/** Gives the address that it prints. */
async function listen(t, provider) {
  const { child, printed, ended } = conformance(1, [provider, '--listen', '10.9.0.2:0']);
  t.teardown(() => (child.kill(), ended));
  const line = await printed((text) => text.endsWith('\n'));
  return /^hawser conformance \S+ --connect (\S+)$/m.exec(line)[1];
}

test('between two hosts, one report has both hosts, the rules and the speed', async (t) => {
  const args = ['tcp', '--connect', await listen(t, 'tcp'), '--only', 'killed', '--json'];
  const { status, stdout, stderr } = await conformance(0, args).ended;
  t.is(status, 0, stdout + stderr);
  const { hosts, passed, speed } = JSON.parse(stdout);
  t.is(passed, 2);
  t.regex(JSON.stringify(hosts), /10\.9\.0\.1.*10\.9\.0\.2/);
  t.deepEqual([...new Set(speed[0].results.map(({ transport }) => transport))], ['tcp']);
  t.false(stdout.includes(args[2]));
});

test('a broken rule and a failed measurement are both in the report', async (t) => {
  const address = await listen(t, 'tcp');
  const args = ['tcp', '--connect', address, '--only', 'put moves any size', '--memory', 'nothing'];
  const { status, stdout } = await conformance(0, args).ended;
  t.is(status, 1);
  t.regex(stdout, /^This host: +Hawser[^]*^The other: +Hawser[^]*^FAILED +Broken rule: put moves/m);
  t.regex(stdout, /^put +8 B +tcp[^]*^FAILED +The speed of nothing memory/m);
});

test('two hosts that test different transports are told so', async (t) => {
  const args = [courier, '--connect', await listen(t, 'tcp')];
  const { status, stderr } = await conformance(0, args).ended;
  t.is(status, 1);
  t.regex(stderr, /This host tests courier of Hawser \S+, and the other tcp/);
});
