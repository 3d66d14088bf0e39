// What was written for the last release works with this build.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import test from 'ava';
import { tsImport } from 'tsx/esm/api';
import { attached, pair } from '../../packages/hawser/test/api/pair.js';
import { hasPython, python } from '../../python/tests/interpreter.js';
import { archive, COMMIT, PATHS, unpackReleased } from '../compatibility/released.js';
import { breaksIn } from '../compatibility/reports.js';
import { execute } from './project.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const released = unpackReleased();
test.after.always(() => rmSync(released, { recursive: true }));

const read = (...path) => readFileSync(join(...path), 'utf8');
const hawser = (args, env) =>
  execute(
    [process.execPath, join(root, 'packages/hawser/dist/cli/main.js'), ...args],
    released,
    env,
  );

const fromGit = spawnSync('git', ['archive', COMMIT, ...PATHS], { cwd: root, maxBuffer: 1 << 26 });
const withHistory = fromGit.status === 0 ? test : test.skip;

withHistory("the archive holds the release's own files (needs the git history)", (t) => {
  t.true(gunzipSync(readFileSync(archive)).equals(fromGit.stdout));
});

// api.test.js checks that today's reports are those of the build.
const reportsOf = (name) => [released, root].map((from) => read(from, 'release/api', name));

test('the released API reports are still satisfied', (t) => {
  const names = readdirSync(join(released, 'release/api'));
  t.is(names.length, 4);
  t.deepEqual(breaksIn(names.map(reportsOf)), [[], [], [], []]);
});

/** By what it does: an edit to today's report, and the start of the line that must report it. */
const BREAKS = {
  'hawser.api.md': {
    'removes a function': [/export function open.*/, '', 'open is no longer exported'],
    'hides a type': ['export interface Notify', 'interface Notify', 'Notify is no longer exported'],
    'removes a method': [/ {4}fence\(.*/, '', 'Peer.fence is gone'],
    'removes an option': [/readonly synchronous\?.*/, '', 'SendOptions.synchronous is gone'],
    'removes an inherited option': [
      /readonly configFile\?.*/,
      '',
      'OpenOptions.configFile is gone',
    ],
    'removes an inline option': [
      /(?<=stream\(options\?: \{)[^}]*/,
      '',
      'Peer.stream(0).tag is gone',
    ],
    'removes a last parameter': [/(?<=flush\()[^)]*/, '', 'Peer.flush(0) is gone'],
    'narrows a parameter': ['tryPut(source: Data', 'tryPut(source: Region', 'RemoteRegion:'],
    'requires a parameter': ['flush(options?', 'flush(options', 'Peer:'],
    'widens a result': [/(?<=discard\(.*\): )number/, 'number | undefined', 'Peer:'],
    'narrows a union': ["'read' | 'read-write'", "'read'", 'Access:'],
    'removes an error code': ['"TRUNCATED", ', '', 'names:'],
    'removes a statistic': ['readonly peers: number;', '', 'Stats:'],
    'requires an option': ['readonly synchronous?', 'readonly synchronous', 'SendOptions:'],
  },
  'hawser-provider.api.md': {
    'asks more of a provider': [/(?<=interface Iface \{)/, 'reset(): void;', 'Iface:'],
    'removes a type of setting': [" | Declared<'list', readonly string[]>", '', 'Setting:'],
  },
};

test('a change that would break a program is found', (t) => {
  const cases = Object.entries(BREAKS).flatMap(([name, edits]) => {
    const [before, now] = reportsOf(name);
    return Object.entries(edits).map(([title, [from, to, line]]) => ({
      title,
      line,
      pair: [before, now.replace(from, to)],
    }));
  });
  const found = breaksIn(cases.map(({ pair }) => pair));
  for (const [index, { title, line }] of cases.entries()) {
    const isFound = found[index].some((each) => each.startsWith(line));
    t.true(isFound, `One that ${title} gave: ${found[index].join('\n')}`);
  }
});

const provider = join(released, 'examples/provider-unix/src/index.ts');
const withTsx = { NODE_OPTIONS: `--import ${import.meta.resolve('tsx')}` };

// The reports do not show that a literal may have only the keys that its type names.
const SPELLINGS = `import { open } from 'hawser';
  void open({ settings: { core: { max_eager: 1, 'max-medium': 1, minread: 1 }, cuda_ipc: {} } });
  // @ts-expect-error
  void open({ settings: { core: { maxEgaer: 1 } } });`;

test('the released example provider, and each spelling of a setting, still compile', async (t) => {
  writeFileSync(join(released, 'spellings.mts'), SPELLINGS);
  const tsc = [join(root, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--skipLibCheck'];
  const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
  await t.notThrowsAsync(
    execute([...tsc, ...types, '--module', 'nodenext', provider, 'spellings.mts'], released),
  );
});

test('the released example provider passes conformance', async (t) => {
  t.timeout(300_000);
  const { stdout } = await hawser(['conformance', provider, '--json'], withTsx);
  const { failed, results } = JSON.parse(stdout);
  t.is(failed, 0);
  t.is(results.find(({ rule }) => rule.startsWith('a killed peer')).outcome, 'passed');
});

test("an endpoint's own field called agent means nothing to core", async (t) => {
  const { default: unix } = await tsImport(pathToFileURL(provider).href, import.meta.url);
  const withAgent = (iface) => ({
    ...iface,
    createEndpoint: (link) => Object.assign(iface.createEndpoint(link), { agent: {} }),
  });
  const register = (container, settings) => {
    const wrap = (token, { useValue }) =>
      container.register(token, {
        useValue: { ...useValue, open: () => withAgent(useValue.open()) },
      });
    unix.register({ register: wrap }, settings);
  };
  const options = { providers: [{ ...unix, register }], transports: 'unix', strict: true };
  const { region, remote } = await attached(t, 8, options);
  await remote.fetchAdd(0, 5);
  t.is(region.bytes[0], 5);
});

const { properties: sections } = JSON.parse(read(released, 'packages/hawser/config.schema.json'))
  .properties.settings;

/** Every released setting that `pick` finds a value for, given the parts of its schema as one. */
function settingsAt(pick) {
  const entries = Object.entries(sections).flatMap(([section, { properties }]) =>
    Object.entries(properties).map(([key, schema]) => {
      const parts = Object.assign({}, ...(schema.anyOf ?? []).toReversed(), schema);
      return { section, key, value: pick(parts) };
    }),
  );
  return entries.filter(({ value }) => value !== undefined);
}

const PICKS = {
  defaults: (schema) => schema.default,
  'least values': (schema) => schema.minimum ?? schema.enum?.[0],
  'greatest values': (schema) => schema.maximum ?? schema.enum?.at(-1),
};

for (const [title, pick] of Object.entries(PICKS)) {
  test(`a file with the released settings' ${title} is read`, async (t) => {
    const given = settingsAt(pick);
    const settings = {};
    for (const { section, key, value } of given) (settings[section] ??= {})[key] = value;
    const file = join(released, `${title}.json`);
    writeFileSync(file, JSON.stringify({ version: 1, settings }));
    const report = JSON.parse((await hawser(['config', '--json', '--config', file])).stdout);
    const inFile = report.settings.filter(({ layer }) => layer === 'file').map(({ name }) => name);
    t.true(given.length > 10);
    t.deepEqual(inFile.sort(), given.map(({ section, key }) => `${section}.${key}`).sort());
    t.deepEqual(report.warnings, []);
  });
}

const manual = read(released, 'docs/configuration.md');

test("the released manual's configuration file opens", async (t) => {
  const configFile = join(released, 'manual.yaml');
  writeFileSync(configFile, /```yaml\n([^]*?)```/.exec(manual)[1]);
  const { peer } = await pair(t, { configFile });
  t.is(peer.stats().windowSize, 32 << 20);
});

test('every released variable is still read', async (t) => {
  const rows = manual.matchAll(/^\| `\w+` +\| `(HAWSER_\w+)`/gm);
  const { settings } = JSON.parse((await hawser(['config', '--json'])).stdout);
  const variables = Array.from(rows, ([, name]) => name);
  t.true(variables.length > 40);
  t.deepEqual(
    variables.filter((name) => !settings.some(({ variable }) => variable === name)),
    [],
  );
});

const withPython = (title, body) =>
  hasPython ? test(title, body) : test.skip(`${title} (needs Python 3.10 or later)`, body);

withPython('the Python package has every released name and parameter', async (t) => {
  const script = join(root, 'release/compatibility/python-names.py');
  const [before, now] = await Promise.all(
    [released, root].map(async (from) => {
      const env = { PYTHONPATH: join(from, 'python/src') };
      return JSON.parse((await execute([python, script], released, env)).stdout);
    }),
  );
  t.true('RemoteRegion.put' in before);
  for (const [name, parameters] of Object.entries(before)) {
    t.true(name in now, name);
    for (const old of parameters) {
      const kept = now[name].find((each) => each.name === old.name);
      // A parameter may gain a default.
      t.deepEqual(kept, { ...old, default: old.default ?? kept?.default }, name);
    }
    const added = now[name].filter((each) => !parameters.some((old) => old.name === each.name));
    t.false(
      added.some((each) => each.default === null),
      name,
    );
  }
});

for (const module of ['test_attach', 'test_connect', 'test_export', 'test_messages']) {
  withPython(`the released Python package passes its ${module} against this core`, async (t) => {
    const tests = join(released, 'python/tests');
    const env = { PYTHONPATH: join(released, 'python/src') };
    const { stderr } = await execute([python, '-m', 'unittest', module], tests, env);
    const [, ran, skipped = 0] = /^Ran (\d+) tests.*\s+OK(?: \(skipped=(\d+))?/m.exec(stderr);
    t.true(Number(ran) > Number(skipped));
    t.log(`${ran} tests, of which ${skipped} were skipped`);
  });
}
