import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { folder } from '../../../test/folder.js';

const cli = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

function config(t, yaml, env = {}, files = {}) {
  const site = folder(t);
  for (const [name, text] of Object.entries({ ...files, 'site.yaml': yaml }))
    writeFileSync(join(site, name), text);
  const args = [cli, 'config', '--json', '-c', join(site, 'site.yaml')];
  return spawnSync(process.execPath, args, { encoding: 'utf8', env: { ...process.env, ...env } });
}

test('values that load and cannot work are warned of, each with its place', (t) => {
  const yaml = `
settings:
  tcp:
    interfaces: 10.0.0.0/33
    advertisedHost: node1:7000
    tlsKey: \${TLS_KEY}
  security:
    tlsKey: hunter2
rules:
  - when: { memory: cdua }
    prefer: tcp
`;
  const { status, stdout, stderr } = config(t, yaml, { HAWSER_JOB_SECRET: '' });
  t.is(status, 0);
  for (const warning of [
    /site\.yaml:4.*'10\.0\.0\.0\/33', which is not a range/,
    /site\.yaml:5.*has a port in it/,
    /site\.yaml:6.*looks like a variable that was not expanded/,
    /settings\.security has TLS settings that nothing here reads/,
    /memory kind 'cdua'.*Did you mean 'cuda'/,
    /HAWSER_JOB_SECRET is empty/,
  ]) {
    t.regex(stderr, warning);
  }
  t.notRegex(stdout + stderr, /hunter2|TLS_KEY\}/);
});

test('an empty key is warned of, and is an error where TLS is required', (t) => {
  const env = { HAWSER_TCP_TLS_KEY: '' };
  t.regex(config(t, '', env).stderr, /HAWSER_TCP_TLS_KEY is empty, so tcp\.tlsKey is not set/);
  const { status, stderr } = config(t, 'settings: { tcp: { requireTls: yes } }', env);
  t.is(status, 1);
  t.regex(stderr, /requireTls is on, and there is no key/);
});

test('a key file is found from the file that names it, and a lone port stays a number', (t) => {
  const yaml = 'settings: { tcp: { tlsKeyFile: key.txt, port: 7000 } }';
  const { status, stdout, stderr } = config(t, yaml, {}, { 'key.txt': 'c0ffee\n' });
  t.deepEqual([status, stderr], [0, '']);
  t.is(JSON.parse(stdout).settings.find(({ name }) => name === 'tcp.port').value, 7000);
});

test('a long run of digits, or a range that runs backwards, is refused', (t) => {
  // A pattern that backtracks would need minutes for this.
  const digits = '1'.repeat(120_000);
  t.regex(config(t, '', { HAWSER_CORE_MESSAGE_WINDOW: `${digits}x` }).stderr, /must be a size/);
  t.regex(config(t, '', { HAWSER_TCP_PORT: '7010-7000' }).stderr, /or a range such as 7000-7010/);
});
