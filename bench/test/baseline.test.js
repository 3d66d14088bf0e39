import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { folder } from '../../test/folder.js';
import { readOptions } from '../dist/options.js';
import { compareWithBaseline } from '../dist/statistics.js';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));
const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const ONE_ROW = ['--only', 'tcp.*plain echo$', '--no-peers', '--rounds', '1'];

const bench = (args, env) =>
  new Promise((resolve) => {
    const options = { env: { ...process.env, ...env } };
    execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

function checkoutWith(t, source) {
  const root = folder(t);
  const hawser = join(root, 'packages/hawser');
  mkdirSync(join(hawser, 'dist'), { recursive: true });
  writeFileSync(join(hawser, 'package.json'), '{"type":"module","exports":"./dist/index.js"}');
  writeFileSync(join(hawser, 'dist/index.js'), source);
  return root;
}

test('the ratio to the baseline is our time over its time, round by round', (t) => {
  t.like(compareWithBaseline('rate', [1, 4, 30], [2, 2, 10]), {
    figure: { median: 2 },
    ratio: { median: 2, min: 0.5, max: 3 },
  });
});

test('heap is compared with the baseline by difference, as both may be 0', (t) => {
  t.like(compareWithBaseline('heap', [0, 8], [0, 0]).ratio, { min: 0, max: 8 });
});

test('a baseline that is not a built checkout is refused', (t) => {
  t.throws(() => readOptions(['--baseline', folder(t)]), { message: /no built checkout/ });
});

test('without peers a row keeps only a target for its own figure', (t) => {
  const [ratio, own] = readOptions(['--no-peers', '--only', 'put rate$|heap.*put']).rows;
  t.like(ratio, { against: undefined, target: undefined });
  t.truthy(own.target);
});

test('a run with a baseline shows its figure and the ratio, and leaves no files', async (t) => {
  const TMPDIR = folder(t);
  const { status, stdout, stderr } = await bench([...ONE_ROW, '--baseline', CHECKOUT], { TMPDIR });
  t.is(status, 0, stderr);
  t.regex(stdout, /\| Baseline +\| Ratio to it/);
  t.regex(stdout, /plain echo.*\| [\d.]+ .s +\| [\d.]+ × time/);
  t.deepEqual(readdirSync(TMPDIR), []);
});

test("only the baseline's turn runs on the baseline's packages", async (t) => {
  const checkout = checkoutWith(t, 'export function open() { throw new Error("the other one"); }');
  const { status, stdout, stderr } = await bench([...ONE_ROW, '--json', '--baseline', checkout]);
  const [{ hawser, failed }] = JSON.parse(stdout).results;
  t.is(status, 1);
  t.is(hawser.samples.length, 1);
  t.regex(failed.join(), /^baseline: /);
  t.regex(stderr, /the other one/);
});
