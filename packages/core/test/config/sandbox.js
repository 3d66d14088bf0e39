import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadConfiguration } from '../../dist/config/load.js';
import { defineProvider } from '../../dist/provider/define.js';

const register = () => {};

export const builtIns = [
  { ...defineProvider({ name: 'shm', register }), aliases: ['sm'] },
  defineProvider({
    name: 'cuda-ipc',
    register,
    settings: { cacheBytes: { type: 'size', default: 1024, max: 2 ** 40, help: 'A size.' } },
  }),
  defineProvider({
    name: 'tcp',
    register,
    settings: {
      port: {
        type: 'integer',
        default: 0,
        min: 0,
        max: 65535,
        help: 'A port.',
        otherVariables: ['WEAK_PORT', 'STRONG_PORT'],
      },
      family: { type: 'choice', choices: ['ipv4', 'ipv6'], default: 'ipv4', help: 'A choice.' },
      interfaces: { type: 'list', default: [], help: 'A list.' },
      key: { type: 'string', secret: true, default: undefined, help: 'A secret.' },
    },
  }),
];

/** Moves into a new folder with these files, and with only these variables. For serial tests. */
export function enter(t, files = {}, variables = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hawser-config-')));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('HAWSER_')) delete process.env[name];
  }
  Object.assign(process.env, variables);
  const before = process.cwd();
  process.chdir(folder);
  t.teardown(() => {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export const load = (options) => loadConfiguration(options, builtIns);

export const refuses = (t, message, options) =>
  t.throwsAsync(load(options), { code: 'HAWSER_CONFIG', message });

export const settingsOf = ({ providers }, name) =>
  providers.find(({ definition }) => definition.name === name).settings;

export const allowed = ({ providers }) =>
  providers.filter(({ excluded }) => !excluded).map(({ definition }) => definition.name);
