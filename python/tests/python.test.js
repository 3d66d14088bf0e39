// Runs the unittest suite beside this file, with the interpreter in PYTHON, or else python3. The one in
// PYTHON_NEWEST runs the modules that depend on the version again.
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { hasPython, python } from './interpreter.js';

const report = fileURLToPath(new URL('report.py', import.meta.url));
const modules = readdirSync(new URL('.', import.meta.url)).flatMap(
  (name) => /^test_\w+(?=\.py$)/.exec(name) ?? [],
);
/** They take turns in one process, since some watch how much of the GPU is free. */
const onGpu = modules.filter((name) => /cuda|gpu|libraries/.test(name));
const { PYTHON_NEWEST: newest } = process.env;

/** @type {{ interpreter: string, names: string[], label: string }[]} */
const batches = [onGpu, ...modules.filter((name) => !onGpu.includes(name)).map((name) => [name])]
  .map((names) => ({ interpreter: python, names, label: '' }))
  .filter(() => hasPython);
if (newest) {
  const names = ['test_aio', 'test_arrays', 'test_interrupts', 'test_tls'];
  batches.push({ interpreter: newest, names, label: ', on the newest Python' });
}

/** @param {(typeof batches)[number]} batch */
const run = ({ interpreter, names, label }) =>
  new Promise((resolve) => {
    execFile(interpreter, [report, ...names], (error, stdout, stderr) =>
      resolve({ title: names.join(' ') + label, label, error, stdout, stderr }),
    );
  });

const results = [];
const lanes = Array.from({ length: Math.min(availableParallelism(), 4) }, async () => {
  for (let batch; (batch = batches.shift());) results.push(await run(batch));
});
await Promise.all(lanes);

for (const { title, label, error, stdout, stderr } of results) {
  /** @type {{ name: string, skipped?: string, failure?: string }[]} */
  const outcomes = error ? [] : JSON.parse(stdout);
  test(`no process or thread crashed or complained in ${title}`, (t) =>
    t.deepEqual(
      { error, stderr, any: outcomes.length > 0 },
      { error: null, stderr: '', any: true },
    ));
  for (const { name, skipped, failure } of outcomes) {
    const each = name.replace(/^.*?\.(\w+)\.test_/, '$1: ').replaceAll('_', ' ') + label;
    if (skipped) test.skip(`${each} (${skipped})`, () => {});
    else test(each, (t) => t.is(failure, undefined));
  }
}
if (!hasPython) test.skip('the Python package (needs Python 3.10 or later)', () => {});
if (!newest) test.skip('the Python package on 3.13 (needs PYTHON_NEWEST)', () => {});
