import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const bin = fileURLToPath(new URL(`../${manifest.bin.hawser}`, import.meta.url));
const contract = import.meta.resolve('@hawser/core/provider');

/** Runs the command in a new folder with these files, and with only these variables. */
function hawser(args, { files = {}, env = {} } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'hawser-cli-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const result = spawnSync(process.execPath, [bin, ...args], { cwd, env, encoding: 'utf8' });
  rmSync(cwd, { recursive: true });
  return result;
}

const pigeon = {
  'hawser.config.yaml': 'providers: ./pigeon.mjs\nsettings: { pigeon: { password: hunter2 } }',
  'pigeon.mjs': `
    import { defineProvider, HawserError, tokens } from ${JSON.stringify(contract)};
    const refuse = () => {
      throw new HawserError('HAWSER_NO_DEVICE', 'The loft is empty. Buy a pigeon.');
    };
    export default defineProvider({
      name: 'pigeon',
      settings: { password: { type: 'string', secret: true, default: undefined, help: 'Whispered.' } },
      register(container) {
        container.register(tokens.provider, { useValue: { devices: refuse, open: refuse } });
      },
    });`,
};

test('--version prints the version of the package', (t) => {
  t.like(hawser(['--version']), { status: 0, stdout: `${manifest.version}\n` });
});

test("--help lists the commands, or one command's options", (t) => {
  const overview = hawser(['--help']);
  t.is(overview.status, 0);
  t.regex(overview.stdout, /^ {2}config .*^ {2}info /ms);
  const one = hawser(['info', '--help'], { env: { HAWSER_STRICT: 'maybe' } });
  t.is(one.status, 0);
  t.regex(one.stdout, /^Usage: hawser info.*--json/s);
});

test('wrong usage exits with 2, and says what is wrong', (t) => {
  for (const [args, message] of [
    [[], /Name a command/],
    [['inof'], /'inof' is not a command/],
    [['info', '--jsno'], /--jsno/],
    [['config', 'extra'], /extra/],
  ]) {
    const result = hawser(args);
    t.like(result, { status: 2, stdout: '' });
    t.regex(result.stderr, message);
  }
});

test('a wrong configuration exits with 1, and one line that says where', (t) => {
  for (const command of ['info', 'config']) {
    const result = hawser([command, '-c', 'a.yaml'], { files: { 'a.yaml': '\ntransports: tpc' } });
    t.like(result, { status: 1, stdout: '' });
    t.regex(result.stderr, /^hawser: HAWSER_CONFIG: .*a\.yaml:2: .*Did you mean 'tcp'.*\n$/);
  }
});

test('config shows values with their sources and help, and hides secrets', (t) => {
  const { stdout } = hawser(['config'], { files: pigeon, env: { HAWSER_CORE_RUNT: '1536k' } });
  t.regex(stdout, /^core\.runt = 1\.5 MiB {2}\(HAWSER_CORE_RUNT\)$/m);
  t.regex(stdout, /^strict = false {2}\(default\)$/m);
  t.regex(stdout, /^pigeon\.password = \(secret\) {2}\(.*yaml:2\)\n +Whispered\.$/m);
  t.notRegex(stdout, /hunter2/);
});

test('config --json keeps warnings off standard output', (t) => {
  const { status, stdout, stderr } = hawser(['config', '--json'], { env: { HAWSER_STRCT: '1' } });
  t.is(status, 0);
  t.like(JSON.parse(stdout).settings[0], { name: 'transports', value: ['all'], layer: 'default' });
  t.regex(stderr, /HAWSER_STRCT.*Did you mean HAWSER_STRICT/);
});

test('info tells available, excluded and unavailable providers apart', (t) => {
  const { status, stdout } = hawser(['info'], { files: pigeon, env: { HAWSER_TRANSPORTS: '^sm' } });
  t.is(status, 0);
  t.regex(stdout, /^tcp: available\n( .*\n)* +thresholds +host: maxEager \d/m);
  t.regex(stdout, /^shm: excluded\n.*HAWSER_TRANSPORTS/m);
  t.regex(stdout, /^pigeon: unavailable\n.*The loft is empty\. Buy a pigeon\./m);
});

test('info --json gives the providers as data', (t) => {
  const { providers } = JSON.parse(hawser(['info', '--json']).stdout);
  t.true(providers.find(({ name }) => name === 'tcp').capabilities.packets.maxBytes >= 256);
});
