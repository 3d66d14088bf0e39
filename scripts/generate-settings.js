// Writes the JSON Schema and the manual's table of settings from the built declarations.
// With --check, it writes nothing, and fails if either is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { generalSettings } from '../packages/core/dist/config/general-settings.js';
import { variableFor } from '../packages/core/dist/config/names.js';
import { ownSections } from '../packages/core/dist/config/own-sections.js';
import { configurationSchema } from '../packages/core/dist/config/report.js';
import { formatSize } from '../packages/core/dist/config/sizes.js';
import { isSecret } from '../packages/core/dist/config/values.js';
import { builtIns } from '../packages/hawser/dist/built-ins.js';

/** @typedef {import('../packages/core/dist/provider/settings.js').Setting} Setting */

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @param {Setting} setting */
function spell(setting, value = setting.default) {
  if (value === undefined || String(value) === '') return 'none';
  return `\`${setting.type === 'size' ? formatSize(value) : value}\``;
}

/** @param {Setting} setting */
function typeOf(setting) {
  if (setting.type === 'choice') return setting.choices.map((one) => `\`${one}\``).join(', ');
  const least = setting.min ? ` from ${spell(setting, setting.min)}` : '';
  const most = setting.max === undefined ? '' : ` up to ${spell(setting, setting.max)}`;
  return isSecret(setting) ? 'secret' : setting.type + least + most;
}

/**
 * @param {string[]} section
 * @param {Record<string, Setting>} settings
 */
function table(section, settings) {
  const rows = Object.entries(settings).map(([key, setting]) => [
    `\`${key}\``,
    [variableFor(...section, key), ...(setting.otherVariables ?? []).toReversed()]
      .map((name) => `\`${name}\``)
      .join(', else '),
    typeOf(setting),
    spell(setting),
    setting.help.replace(/[|<*]/g, '\\$&'),
  ]);
  const header = ['Key', 'Variable', 'Type', 'Default', 'Meaning'];
  return [header, header.map(() => '---'), ...rows].map((row) => `|${row.join('|')}|`).join('\n');
}

/** @param {string} manual */
function withTables(manual) {
  const sections = [...ownSections, ...builtIns]
    .filter(({ settings }) => Object.keys(settings).length > 0)
    .map(({ name, settings }) => `### \`settings.${name}\`\n\n${table([name], settings)}`);
  const tables = ['### Top level', table([], generalSettings), ...sections].join('\n\n');
  const [written, marker] = manual.split(/(<!-- The rest is generated.*-->)/);
  if (marker === undefined) throw new Error('The manual has lost the comment before its tables.');
  return `${written}${marker}\n\n${tables}\n`;
}

const outputs = {
  'packages/hawser/config.schema.json': () => JSON.stringify(configurationSchema(builtIns)),
  'docs/configuration.md': withTables,
};

for (const [filepath, generate] of Object.entries(outputs)) {
  const current = existsSync(filepath) ? readFileSync(filepath, 'utf8') : '';
  const wanted = await format(generate(current), { ...(await resolveConfig(filepath)), filepath });
  if (wanted === current) continue;
  if (process.argv.includes('--check')) {
    console.error(`${filepath} is stale. Run: node scripts/generate-settings.js`);
    process.exitCode = 1;
  } else {
    writeFileSync(filepath, wanted);
  }
}
