// Every code block of the manual is checked as its language allows. The install tests run those
// that are whole programs.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { execute, Project } from './project.js';
import { root, samples } from './samples.js';
import { typeErrors } from './type-check.js';

const project = new Project();
test.after.always(() => project.remove());

const read = (path) => readFileSync(join(root, path), 'utf8');
const hawser = (...args) =>
  project.run([process.execPath, join(root, 'packages/hawser/dist/cli/main.js'), ...args]);

const scripts = samples.filter(({ language, from }) => !from && /^[jt]s$/.test(language));
const faulty = {
  text: 'await peer.send(7);\nawait peer.sned(data);\nawait open({ settings: { core: { spinn: 0 } } });',
};
const sound = {
  text: 'new Response(region.bytes);\nawait open({ settings: { core: { spin: 0 }, other: { any: 1 } } });',
};
const errors = typeErrors([...scripts, sound, faulty]);

const helps = new Map();
async function helpOf(command) {
  if (!helps.has(command)) helps.set(command, hawser(command, '--help'));
  return (await helps.get(command)).stdout;
}

/** Commands may need hardware or take minutes, so what they name is looked up instead. */
async function checkShell(t, { text }) {
  await t.notThrowsAsync(execute(['bash', '-n', '-c', text]));
  const code = text.replace(/(^|\s)#.*/g, '');
  for (const path of code.match(/(?<=\s)(packages|examples|bench|scripts|release)\/[\w./-]+/g) ??
    [])
    t.true(existsSync(join(root, path)), `There is no ${path}.`);
  for (const name of code.match(/(?<=npm run )[\w:-]+/g) ?? [])
    t.true(name in JSON.parse(read('package.json')).scripts, `There is no script ${name}.`);
  for (const name of code.match(/\bHAWSER_\w+(?==)/g) ?? [])
    t.regex(read('docs/configuration.md'), new RegExp(`\`${name}\``));
  for (const [, command, rest] of code.matchAll(/(?:npx|^)[ ]?hawser ([a-z]+)([^|&;\n]*)/gm)) {
    const help = await helpOf(command);
    // What follows the program of `run` is the program's.
    const own = command === 'run' ? rest.split(/ [^-\d]/)[0] : rest;
    for (const flag of own.match(/(?<= )--?[a-z][\w-]*/g) ?? [])
      t.regex(help, new RegExp(` ${flag}\\b`));
  }
}

async function checkConfiguration(t, { text, language, place }) {
  const name = `${place.replace(/\W/g, '-')}.${language}`;
  // A provider that the sample names is the example one.
  const example = join(root, 'examples/provider-unix/dist/index.js');
  project.write(name, text.replaceAll('hawser-provider-unix', example));
  const { warnings, ignored } = JSON.parse((await hawser('config', '--json', '-c', name)).stdout);
  t.deepEqual([...warnings, ...ignored], []);
}

const PYTHON_GIVEN = `import asyncio, typing, hawser
peer: hawser.Peer
loop: asyncio.AbstractEventLoop
handle: typing.Callable[[hawser.Message], None]
`;

async function checkPython(t, { text }) {
  project.write('sample.py', (/^import hawser/m.test(text) ? '' : PYTHON_GIVEN) + text);
  const flags = ['--check-untyped-defs', '--ignore-missing-imports', '--follow-imports=silent'];
  const env = { MYPYPATH: join(root, 'python/src') };
  await t.notThrowsAsync(project.run(['mypy', ...flags, 'sample.py'], env));
}

const checks = {
  ts: (t, sample) => t.deepEqual(errors[scripts.indexOf(sample)], []),
  js: (t, sample) => checks.ts(t, sample),
  sh: checkShell,
  yaml: checkConfiguration,
  json: (t, { text }) => t.notThrows(() => JSON.parse(text)),
  python: checkPython,
};
const quotation = (t, { from, text }) =>
  t.true(read(from).includes(text), `It differs from ${from}.`);
const unknown = (t, { language }) => t.fail(`Nothing checks ${language}. Output is marked text.`);

const hasMypy = spawnSync('sh', ['-c', 'command -v mypy']).status === 0;

for (const sample of samples) {
  const { language, place, from } = sample;
  if (language === '' || language === 'text') continue;
  const check = from ? quotation : (checks[language] ?? unknown);
  if (check === checkPython && !hasMypy) test.skip(`${place} (needs mypy)`, check, sample);
  else test.serial(`the ${language} sample at ${place} holds`, check, sample);
}

test('a sample that misuses the API is caught', (t) => {
  t.regex(
    errors.at(-1).join('\n'),
    /^Line 1: .*'(7|number)'[^]*^Line 2: .*'sned'[^]*^Line 3: .*'spinn'/m,
  );
});

test("a region's bytes suit web APIs, and any provider's settings compile", (t) => {
  t.deepEqual(errors.at(-2), []);
});
