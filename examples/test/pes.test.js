import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { folder } from '../../test/folder.js';
import { runExample } from './run-example.js';

function runOn(size, example, args, env) {
  const path = new URL(`../dist/${example}/main.js`, import.meta.url).pathname;
  return runExample(
    '../../packages/hawser/dist/cli/main.js',
    ['run', '-n', size, path, ...args],
    env,
  );
}

test('the Jacobi solver gets the same answer on one PE as on three', async (t) => {
  const [one, three] = [await runOn('1', 'jacobi', ['20']), await runOn('3', 'jacobi', ['20'])];
  t.is(three.status, 0, three.stderr);
  t.regex(three.stdout, /within the bound/);
  t.is(three.stdout.replace('3 PEs', '1 PEs'), one.stdout);
});

test('the word count adds up files from all PEs', async (t) => {
  const words = folder(t);
  mkdirSync(join(words, 'inner'));
  for (const name of ['a', 'b', 'c', 'inner/d']) {
    writeFileSync(join(words, name), `Größe, größe; rope\n${name.at(-1)}`);
  }
  const env = { HAWSER_TRANSPORTS: 'tcp' };
  const { status, stdout, stderr } = await runOn('3', 'word-count', [words], env);
  t.is(status, 0, stderr);
  t.regex(
    stdout,
    /^16 words, 6 different, in 4 files on 3 PEs\.\n +8 größe\n +4 rope\n.*the same/s,
  );
});
