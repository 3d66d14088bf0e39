// Runs the unittest suite beside this file, with the interpreter in PYTHON, or else python3.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { hasPython, python } from './interpreter.js';

if (hasPython) {
  const report = fileURLToPath(new URL('report.py', import.meta.url));
  const { status, stdout, stderr } = spawnSync(python, [report], { encoding: 'utf8' });
  test('no Python process or thread crashed or complained', (t) =>
    t.deepEqual({ status, stderr }, { status: 0, stderr: '' }));
  /** @type {{ name: string, skipped?: string, failure?: string }[]} */
  const outcomes = status === 0 ? JSON.parse(stdout) : [];
  test('the Python tests were found', (t) => t.not(outcomes.length, 0));
  for (const { name, skipped, failure } of outcomes) {
    const title = name.replace(/^.*?\.(\w+)\.test_/, '$1: ').replaceAll('_', ' ');
    if (skipped) test.skip(`${title} (${skipped})`, () => {});
    else test(title, (t) => t.is(failure, undefined));
  }
} else {
  test.skip('the Python package (needs Python 3.10 or later)', () => {});
}
