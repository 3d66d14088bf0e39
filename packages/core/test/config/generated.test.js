import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { enter, load } from './sandbox.js';

const inRepository = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

test('the manual and the JSON Schema agree with the declared settings', (t) => {
  const script = inRepository('scripts/generate-settings.js');
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' });
  t.is(status, 0, stderr);
});

test.serial("the manual's example is a valid file", async (t) => {
  const manual = readFileSync(inRepository('docs/configuration.md'), 'utf8');
  enter(t, { 'hawser.config.yaml': /```yaml\n([^`]+)```/.exec(manual)[1] });
  const { rules, core } = await load();
  t.is(rules.length, 2);
  t.is(core.messageWindow, 32 << 20);
});
