import test from 'ava';
import { configurationSchema, describeConfiguration } from '../../dist/reports.js';
import { builtIns, enter } from './sandbox.js';

test.serial('each setting is reported with its value, source, variable and help', async (t) => {
  const files = { 'hawser.config.yaml': 'settings:\n  tcp:\n    port: 80' };
  const folder = enter(t, files, { HAWSER_TRANSPORTS: '^SM' });
  const { file, settings } = await describeConfiguration({ strict: true }, builtIns);
  const named = Object.fromEntries(settings.map((setting) => [setting.name, setting]));
  t.is(file, `${folder}/hawser.config.yaml`);
  t.like(named, {
    transports: { value: ['^shm'], layer: 'variable', source: 'HAWSER_TRANSPORTS' },
    strict: { value: true, default: false, layer: 'option' },
    'tcp.port': { value: 80, source: `${file}:3`, variable: 'HAWSER_TCP_PORT', help: 'A port.' },
    'tcp.key': { value: null, layer: 'default' },
  });
});

test.serial('a report shows that a secret is set, and never what it is', async (t) => {
  enter(t, {}, { HAWSER_TCP_KEY: 'hunter2', HAWSER_TCP_KYE: 'hunter2' });
  const report = await describeConfiguration(undefined, builtIns);
  t.is(report.settings.find(({ name }) => name === 'tcp.key').value, '(secret)');
  t.notRegex(JSON.stringify(report), /hunter2/);
});

test('the schema describes declared settings, and leaves room for other providers', (t) => {
  const { properties, additionalProperties, required } = configurationSchema(builtIns);
  t.false(additionalProperties);
  t.is(required, undefined);
  t.deepEqual(properties.settings.additionalProperties, { type: 'object' });
  t.like(properties.settings.properties.tcp.properties, {
    port: { type: 'integer', maximum: 65535, default: 0, description: 'A port.' },
    family: { enum: ['ipv4', 'ipv6'] },
  });
});
