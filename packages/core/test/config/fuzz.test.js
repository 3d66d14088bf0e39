import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { resolveConfiguration } from '../../dist/config/resolve.js';
import { edits, forAll, graft, grafts, mangle } from '../fuzzing.js';
import { builtIns, enter, load, refuses } from './sandbox.js';

const SECRET = 'q7Zp3Kx9Wm2Vt8Rb';
// There is no `providers`, since a mangled name would be imported.
const sound = {
  transports: ['shm', 'tcp'],
  strict: true,
  rules: [{ when: { operation: 'put', minSize: '4k' }, prefer: ['tcp'] }],
  settings: { tcp: { port: 7000, family: 'ipv6', key: SECRET }, core: { messageWindow: '1m' } },
};
const yaml = `version: 1
transports: &both [shm, tcp]
rules:
  - when: { operation: put, minSize: 4k }
    prefer: *both
settings:
  tcp:
    port: 7000 # ours
    key: ${SECRET}
`;

/** `prepare` lays the input out, and gives the options. */
function survives(name, inputs, prepare) {
  test.serial(`${name} is either taken or refused, and its secret not repeated`, async (t) => {
    enter(t);
    const seen = new Set();
    await forAll(300, inputs, async (input) => {
      const error = await resolveConfiguration(prepare(input), builtIns).then(
        () => undefined,
        (error) => error,
      );
      if (error !== undefined) assert.equal(error.code, 'HAWSER_CONFIG', error);
      assert(!inspect(error).includes(SECRET), error);
      seen.add(error?.code);
    });
    t.is(seen.size, 2);
  });
}

const inFile = (name) => (content) => writeFileSync(`hawser.config.${name}`, content);
const punctuation = fc.constantFrom(...Buffer.from(' \n\t:-[]{},"\'&*!|>#%?'));
const typos = fc.array(fc.tuple(fc.constant('byte'), fc.nat(), punctuation), { maxLength: 2 });
const mangled = (text) => fc.oneof(edits, typos).map((changes) => mangle(text, changes));
const grafted = grafts.map((change) => graft(sound, change));

survives('a mangled YAML file', mangled(yaml), inFile('yaml'));
survives('a mangled JSON file', mangled(JSON.stringify(sound, null, 1)), inFile('json'));
survives('a file of any shape', grafted, (value) => inFile('json')(JSON.stringify(value ?? null)));
survives('any argument of open', grafted, (value) => ({ ...value, rules: undefined }));

const variables = { TRANSPORTS: '^sm,tcp', CORE_MESSAGE_WINDOW: '1.5 MiB', TCP_PORT: '7000' };
survives('a mangled variable', fc.tuple(fc.nat(2), edits), ([chosen, changes]) => {
  for (const [at, [name, text]] of Object.entries(variables).entries()) {
    process.env[`HAWSER_${name}`] = at === chosen ? mangle(text, changes) : text;
  }
});

test.serial('a file has at most 64 KiB, and one with no end is not read to it', async (t) => {
  enter(t, { 'fits.yaml': '#'.repeat(64 << 10), 'long.yaml': '#'.repeat((64 << 10) + 1) });
  await load({ configFile: 'fits.yaml' });
  await refuses(t, /over 64 KiB/, { configFile: 'long.yaml' });
  await refuses(t, /over 64 KiB/, { configFile: '/dev/zero' });
});

test.serial('a file nests at most 32 deep, and its aliases do not multiply', async (t) => {
  const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
  const laughs = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
  enter(t, {
    'fits.yaml': nested(32),
    'flow.yaml': nested(33),
    'open.json': '{"a":'.repeat(10_000),
    'block.yaml': '- '.repeat(30_000),
    'laughs.yaml': ['a0: &a0 x', ...laughs].join('\n'),
  });
  await refuses(t, /must be a mapping/, { configFile: 'fits.yaml' });
  for (const configFile of ['flow.yaml', 'open.json', 'block.yaml']) {
    await refuses(t, /more than 32 deep/, { configFile });
  }
  await refuses(t, /aliases/, { configFile: 'laughs.yaml' });
});
