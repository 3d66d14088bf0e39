import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import test from 'ava';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

test("the manual's memory kind keeps the rules for pages", (t) => {
  const provider = path('../dist/memory-kind/vault.js');
  const args = [
    'conformance',
    provider,
    '--memory',
    'vault',
    '--transport',
    'shm',
    '--only',
    'Pages',
  ];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [path('../../packages/hawser/dist/cli/main.js'), ...args],
    { encoding: 'utf8' },
  );
  t.is(status, 0, stdout + stderr);
  t.regex(stdout, /[1-9]\d* passed, 0 failed, 0 skipped/);
});
