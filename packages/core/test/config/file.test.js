import { inspect } from 'node:util';
import test from 'ava';
import { allowed, enter, load, refuses, settingsOf } from './sandbox.js';

const yaml = 'transports: [shm, tcp] # Here.\nsettings:\n  core:\n    maxEager: 64k\n';
const json = '{\n\t"transports":["shm","tcp"],\n\t"settings":{"core":{"maxEager":65536}}\n}';

for (const [title, extension, content] of [
  ['YAML with a byte-order mark and CRLF', 'yaml', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
  [
    'YAML pasted from a page',
    'yaml',
    `\`\`\`yaml\n${yaml.replace(/ (?!#|tcp)/g, '\u00a0')}\`\`\`\n`,
  ],
  ['YAML in UTF-16', 'yml', Buffer.from(`\ufeff${yaml}`, 'utf16le')],
  ['YAML with a version and empty keys', 'yaml', `---\nversion: 1\nrules:\nstrict:\n${yaml}  tcp:`],
  ['YAML with other spellings', 'yaml', 'transports: SM TCP\nsettings: {Core: {max_eager: 64 KB}}'],
  [
    'YAML with a merge key',
    'yaml',
    'transports: shm,tcp\nsettings:\n  other: &a {maxEager: 64k}\n  core:\n    <<: *a',
  ],
  ['JSON with a byte-order mark and tabs', 'json', `\ufeff${json}`],
  [
    'JSON with comments',
    'json',
    `// It's here.\n${json.replace('{', '{ /* a\nb */ "$schema": "a://b",')}`,
  ],
  ['JSON with a trailing comma', 'json', json.replace('}}', '}},')],
]) {
  test.serial(`${title} is read`, async (t) => {
    enter(t, { [`hawser.config.${extension}`]: content });
    const configuration = await load();
    t.deepEqual(allowed(configuration), ['shm', 'tcp']);
    t.is(configuration.core.maxEager, 65536);
  });
}

test.serial('an empty file, or one of comments, changes nothing', async (t) => {
  const files = {
    'a.json': '',
    'b.json': '// Later.\n',
    'c.yaml': '# Later.\n',
    'd.yaml': '---\n',
  };
  enter(t, files);
  for (const configFile of Object.keys(files))
    t.deepEqual(await load({ configFile }), await load());
});

test.serial('a string that looks like a number keeps its spelling', async (t) => {
  enter(t, { 'hawser.config.yaml': 'settings: { tcp: { key: 0012e3 } }' });
  t.is(settingsOf(await load(), 'tcp').key, '0012e3');
});

for (const [title, content, message] of [
  [
    'a wrong value',
    '\nsettings:\n  core:\n    runt: lots',
    /:4: settings\.core\.runt must be a size/,
  ],
  ['a wrong choice', 'settings:\n  tcp:\n    family: ip6', /:3: .*Did you mean 'ipv6'/],
  ['an unknown key', 'strict: no\ntransprts: tcp', /:2: transprts is unknown.*mean 'transports'/],
  ['an unknown setting', 'settings:\n  tcp:\n    prot: 1', /:3: settings\.tcp\.prot .*mean 'port'/],
  ['a misspelt section', 'settings:\n  tpc:\n    port: 1', /:2: .*Did you mean 'tcp'/],
  ['a setting without a section', 'settings:\n  spin: 5', /:2: settings\.spin must be a mapping/],
  ['a repeated key', 'strict: no\nstrict: yes', /:2: .*given twice/],
  [
    'a setting in two spellings',
    'settings:\n core:\n  minRead: 1\n  min_read: 2',
    /:4: .*second time/,
  ],
  ['a later version', 'future: 1\nversion: 2', /:2: version is 2.*reads version 1/],
  ['indenting with a tab', 'settings:\n\tcore: {}', /:2: .*tab/],
  ['a list for a file', '- tcp', /:1: the file must be a mapping/],
  ['a missing comma', '{\n"strict": true\n"transports": "tcp"\n}', /:[23]: this is not valid JSON/],
  ['a file that is cut short', '{"transports": ["tcp"', /:1: this is not valid JSON/],
]) {
  test.serial(`${title} is refused with its line`, async (t) => {
    const folder = enter(t, { 'hawser.config.yaml': content });
    const error = await refuses(t, message);
    t.true(error.message.startsWith(`${folder}/hawser.config.yaml:`));
  });
}

test.serial('no mistake around a secret puts it in the error', async (t) => {
  const bodies = [
    'key: [hunter2]',
    'key: "hunter2',
    'key: *hunter2',
    'key: #hunter2',
    'key: !hunter2',
    'key: |hunter2',
    'key:hunter2',
    'kye: hunter2',
    '{ key:hunter2 }',
    'port:\n      key: hunter2',
    'port: 1\n      key:hunter2',
  ];
  for (const body of bodies) {
    enter(t, { 'hawser.config.yaml': `settings:\n  tcp:\n    ${body}\n` });
    t.notRegex(inspect(await refuses(t, /hawser\.config\.yaml:\d/)), /hunter2/, body);
  }
});
