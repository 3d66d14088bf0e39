import { describeConfiguration } from '@hawser/core/reports';
import { builtIns } from '../../built-ins.js';
import { defineCommand } from '../command.js';
import { reportOptions } from '../report-options.js';
import { byteCount, paragraph, print, printJson } from '../text.js';

type Report = Awaited<ReturnType<typeof describeConfiguration>>;
type SettingReport = Report['settings'][number];

export default defineCommand({
  summary: "Show every setting's value, where it comes from, and what it does",
  options: reportOptions,
  async run({ json, config }) {
    const report = await describeConfiguration({ configFile: config }, builtIns);
    for (const warning of report.warnings) console.error(`hawser: warning: ${warning}`);
    if (json) printJson(report);
    else print(render(report));
    return 0;
  },
});

function render({ file, settings, rules, ignored }: Report): string {
  return [
    `Configuration file: ${file ?? 'none'}`,
    ...settings.map(renderSetting),
    renderRules(rules),
    ...(ignored.length ? [['Ignored on this host:', ...ignored].join('\n    ')] : []),
  ].join('\n\n');
}

function renderSetting(setting: SettingReport): string {
  return [
    `${setting.name} = ${renderValue(setting)}  (${setting.source})`,
    paragraph(setting.help, 4),
    paragraph(`${setting.variable}: ${setting.takes}`, 4),
  ].join('\n');
}

function renderValue({ type, value }: SettingReport): string {
  if (value === null) return 'unset';
  if (typeof value === 'object') return value.join(type === 'range' ? '-' : ',') || 'none';
  return type === 'size' ? byteCount(Number(value)) : String(value);
}

function renderRules({ value, source }: Report['rules']): string {
  const lines = value.map(({ when, prefer }, index) => {
    const conditions = Object.entries(when).map(
      ([key, wanted]) => `${key} is ${typeof wanted === 'number' ? byteCount(wanted) : wanted}`,
    );
    const opening = conditions.length ? `When ${conditions.join(' and ')},` : 'Always';
    return `    ${index + 1}. ${opening} prefer ${prefer.join(', then ')}.`;
  });
  return [`rules = ${value.length || 'none'}  (${source})`, ...lines].join('\n');
}
