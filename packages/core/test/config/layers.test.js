import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import test from 'ava';
import { builtIns, allowed, enter, load, refuses, settingsOf } from './sandbox.js';

test.serial('with nothing written, every setting has its default', async (t) => {
  enter(t);
  const configuration = await load();
  t.like(configuration, { strict: false, core: { spin: 50, maxEager: undefined } });
  t.deepEqual(configuration.rules, []);
  t.deepEqual(
    allowed(configuration),
    builtIns.map(({ name }) => name),
  );
  t.is(settingsOf(configuration, 'tcp').family, 'ipv4');
});

test.serial(
  'options override variables, which override the file, setting by setting',
  async (t) => {
    enter(
      t,
      { 'hawser.config.yml': 'strict: on\nsettings:\n  core: { spin: 1, maxEager: 1, runt: 1 }' },
      { HAWSER_CORE_MAX_EAGER: '2', HAWSER_CORE_RUNT: '2', HAWSER_CUDA_IPC_CACHE_BYTES: '8G' },
    );
    const configuration = await load({ settings: { core: { runt: 3 } } });
    t.like(configuration, { strict: true, core: { spin: 1, maxEager: 2, runt: 3 } });
    t.is(settingsOf(configuration, 'cuda-ipc').cacheBytes, 8 * 2 ** 30);
    t.false((await load({ strict: false })).strict);
  },
);

test.serial("another library's variable ranks between the file and our own", async (t) => {
  enter(t, { 'hawser.config.yml': 'settings: { tcp: { port: 1 } }' });
  const names = ['WEAK_PORT', 'STRONG_PORT', 'HAWSER_TCP_PORT'];
  t.teardown(() => names.forEach((name) => delete process.env[name]));
  process.env.WEAK_PORT = 'automatic';
  const warned = once(process, 'warning');
  t.is(settingsOf(await load(), 'tcp').port, 1);
  t.regex((await warned)[0].message, /ignores WEAK_PORT, which must be a whole number/);
  for (const [index, name] of names.entries()) {
    process.env[name] = String(index + 2);
    t.is(settingsOf(await load(), 'tcp').port, index + 2);
  }
});

test.serial('what is empty overrides nothing', async (t) => {
  const variables = { HAWSER_TRANSPORTS: ' ', HAWSER_STRICT: '', HAWSER_CONFIG: '' };
  enter(t, { 'hawser.config.yaml': 'transports: tcp\nstrict: yes' }, variables);
  const configuration = await load({ transports: undefined });
  t.deepEqual(allowed(configuration), ['tcp']);
  t.true(configuration.strict);
});

test.serial('two files are an error until one is chosen', async (t) => {
  enter(t, { 'hawser.config.json': '{"strict": true}', 'hawser.config.yaml': 'strict: false' });
  await refuses(t, /hawser\.config\.json and hawser\.config\.yaml/);
  process.env.HAWSER_CONFIG = 'hawser.config.json';
  t.true((await load()).strict);
  t.false((await load({ configFile: 'hawser.config.yaml' })).strict);
});

test.serial('a named file must exist and be readable', async (t) => {
  enter(t, {}, { HAWSER_CONFIG: 'absent.yaml' });
  await refuses(t, /^HAWSER_CONFIG names .*absent\.yaml, which does not exist/);
  await refuses(t, /Could not read the configuration file/, { configFile: '.' });
});

test.serial('a wrong value names its variable or option', async (t) => {
  enter(t);
  await refuses(t, /option settings\.tcp\.port .*0 to 65535, not 70000/, {
    settings: { tcp: { port: 70000 } },
  });
  await refuses(t, /option transport is unknown\. Did you mean 'transports'/, { transport: 'tcp' });
  await refuses(t, /argument of open must be a mapping/, 'tcp');
  process.env.HAWSER_STRICT = 'maybe';
  await refuses(t, /^HAWSER_STRICT must be true or false.*'maybe'/);
});

test.serial('an unknown variable warns once, with the nearest name', async (t) => {
  enter(t, {}, { HAWSER_TRANSPORT: 'tcp' });
  const warnings = [];
  const listener = (warning) => warnings.push(warning.message);
  process.on('warning', listener);
  await load();
  await load();
  await setImmediate();
  process.off('warning', listener);
  t.is(warnings.length, 1);
  t.regex(warnings[0], /^HAWSER_TRANSPORT is not.*Did you mean HAWSER_TRANSPORTS\?/);
});

test.serial('only a file or rules load the parser and the schema library', (t) => {
  const hooks = `export function resolve(specifier, context, next) {
    if (['zod', 'yaml'].includes(specifier)) throw new Error('imported ' + specifier);
    return next(specifier, context);
  }`;
  enter(t, { 'hooks.mjs': hooks, 'other.yaml': '' }, { HAWSER_CORE_SPIN: '7' });
  const loader = new URL('../../dist/config/load.js', import.meta.url);
  const program = `
    (await import('node:module')).register('./hooks.mjs', import.meta.url);
    const { loadConfiguration } = await import(${JSON.stringify(loader)});
    for (const options of [undefined, { strict: true }, { configFile: 'other.yaml' }]) {
      console.log(await loadConfiguration(options, []).then((it) => it.core.spin, (it) => it.message));
    }`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program]);
  t.regex(String(output), /^7\n7\nimported (zod|yaml)\n$/);
});
