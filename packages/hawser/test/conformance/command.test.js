import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import test from 'ava';

const cwd = fileURLToPath(new URL('providers', import.meta.url));
const bin = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

function conformance(args, env = {}) {
  return spawnSync(process.execPath, [bin, 'conformance', ...args], { cwd, env, encoding: 'utf8' });
}

test('a sound provider passes, and what it cannot meet shows as skipped', (t) => {
  const { status, stdout } = conformance(['./postbox.js', '--only', 'protocol']);
  t.is(status, 0);
  t.regex(stdout, /^skipped {2}the long-read protocol.*no transport reads/m);
  t.regex(stdout, /^postbox: [1-9]\d* passed, 0 failed, [1-9]\d* skipped$/m);
});

test('a broken provider exits with 1, and the report names the rule', (t) => {
  const args = ['./courier.js', '--only', 'put moves any size', '--json'];
  const { status, stdout } = conformance(args, { HAWSER_COURIER_FAULT: 'lost-offset' });
  t.is(status, 1);
  const report = JSON.parse(stdout);
  t.like(report, { transport: 'courier', passed: 0, failed: 1, results: [{ outcome: 'failed' }] });
  t.regex(report.results[0].reason, /^Broken rule: put moves any size[^]*is wrong from byte/);
});

test('a run ends with the list of what failed', (t) => {
  const args = ['./courier.js', '--only', 'put moves any size'];
  const { stdout } = conformance(args, { HAWSER_COURIER_FAULT: 'lost-offset' });
  t.regex(
    stdout,
    /These failed.*\n {2}put moves any size.*\n\ncourier: 0 passed, 1 failed, 0 skipped\n$/,
  );
});

for (const [args, status, message] of [
  [[], 2, /Name one provider/],
  [['tcp', 'shm'], 2, /Name one provider/],
  [['tcp', '--timeout', 'soon'], 2, /--timeout takes milliseconds/],
  [['tcp', '--only', 'no such rule'], 2, /No rule has 'no such rule'/],
  [['tcp', '--listen', 'nowhere'], 2, /--listen takes host:port/],
  [['tcp', '--listen', '0', '--only', 'put'], 2, /are for the other host/],
  [['tcp', '--connect', 'nonsense'], 1, /address/],
  [['./missing.js'], 1, /names '.\/missing.js', which cannot be found/],
  [['./subject.js'], 1, /'.\/subject.js', which is not a definition/],
]) {
  test(`conformance ${args.join(' ')} is refused`, (t) => {
    const result = conformance(args);
    t.like(result, { status, stdout: '' });
    t.regex(result.stderr, message);
  });
}
