import test from 'ava';
import { allowed, enter, load, refuses, settingsOf } from './sandbox.js';

const definition = (name, more) => ({ name, contract: 1, settings: {}, register() {}, ...more });
const literal = (name) => `{
  name: '${name}', contract: 1, register() {},
  settings: { depth: { type: 'integer', default: 1, help: 'How deep.' } },
}`;

test.serial("an ESM-only package is found from the file's folder, with its settings", async (t) => {
  const manifest = { type: 'module', exports: { '.': { import: './main.js' } } };
  const files = {
    'etc #1/node_modules/@acme/pigeon/package.json': JSON.stringify(manifest),
    'etc #1/node_modules/@acme/pigeon/main.js': `export default ${literal('pigeon')};`,
    'etc #1/h.yaml': "providers: ['@acme/pigeon']\ntransports: pigeon",
  };
  enter(t, files, { HAWSER_CONFIG: 'etc #1/h.yaml', HAWSER_PIGEON_DEPTH: '4' });
  const configuration = await load();
  t.deepEqual(allowed(configuration), ['pigeon']);
  t.deepEqual(settingsOf(configuration, 'pigeon'), { depth: 4 });
});

test.serial('the providers of every layer add up, after the built-in ones', async (t) => {
  const files = {
    'a.mjs': `export default ${literal('a')};`,
    'b.cjs': `exports.__esModule = true; exports.default = ${literal('b')};`,
    'hawser.config.yaml': 'providers: ./a.mjs',
  };
  enter(t, files, { HAWSER_PROVIDERS: './b.cjs' });
  const configuration = await load({ providers: [definition('c')] });
  t.deepEqual(allowed(configuration), ['shm', 'cuda-ipc', 'tcp', 'a', 'b', 'c']);
});

test.serial('without a file, a path starts from the working directory', async (t) => {
  enter(t, { 'a.mjs': `export default ${literal('a')};` });
  t.deepEqual(allowed(await load({ providers: ['./a.mjs'], transports: 'a' })), ['a']);
});

test.serial('a provider takes the place of the built-in one of its name', async (t) => {
  enter(t);
  const mine = definition('shm');
  const { providers } = await load({ providers: [mine] });
  t.is(providers.length, 3);
  t.is(providers[0].definition, mine);
});

test.serial('a package that is missing, throws or exports no provider is named', async (t) => {
  enter(t, { 'throws.mjs': 'throw new Error("no driver");', 'bare.mjs': 'export const a = 1;' });
  await refuses(t, /'no-such-provider', which cannot be found/, {
    providers: ['no-such-provider'],
  });
  await refuses(t, /'\.\/throws\.mjs'.*no driver/, { providers: ['./throws.mjs'] });
  await refuses(t, /'\.\/bare\.mjs', which is not a definition/, { providers: ['./bare.mjs'] });
});

test.serial('a definition for another contract, or a malformed one, is named', async (t) => {
  enter(t);
  const refusesWith = (message, more) =>
    refuses(t, message, { providers: [definition('a', more)] });
  await refusesWith(/'a'.*contract 2.*contract 1\. Upgrade Hawser/, { contract: 2 });
  await refusesWith(/'My_Own'.*lower-case/, { name: 'My_Own' });
  await refusesWith(/reserved name 'core'/, { name: 'core' });
  await refusesWith(/register function/, { register: undefined });
  await refusesWith(/'x' without a type/, { settings: { x: { type: 'float', help: '' } } });
  await refusesWith(/'x' without a default/, {
    settings: { x: { type: 'size', default: '64k', help: '' } },
  });
  await refuses(t, /providers\[0\] gives a provider, which is not/, { providers: [null] });
});
