import type { Capabilities, Thresholds } from '@hawser/core/provider';
import { describeProviders } from '@hawser/core/reports';
import { builtIns } from '../../built-ins.js';
import { defineCommand } from '../command.js';
import { reportOptions } from '../report-options.js';
import { byteCount, print, printJson, table } from '../text.js';

type Report = Awaited<ReturnType<typeof describeProviders>>[number];

export default defineCommand({
  summary: "Show each provider's devices, capabilities and thresholds, or why it is unavailable",
  options: reportOptions,
  async run({ json, config }) {
    const providers = await describeProviders({ configFile: config }, builtIns);
    if (json) printJson({ providers });
    else print(providers.map(render).join('\n\n'));
    return 0;
  },
});

function render(report: Report): string {
  const { name, excluded, unavailable, devices, memoryKinds, capabilities, cost } = report;
  const facts = {
    excluded,
    reason: unavailable,
    devices: devices.map((one) => one.name + (one.description ? ` (${one.description})` : '')),
    'memory kinds': memoryKinds.join(', '),
    capabilities: capabilities && renderCapabilities(capabilities),
    cost: cost && `${cost.latency} µs + size at ${cost.bandwidth} MB/s`,
    thresholds: Object.entries(report.thresholds).map(renderThresholds),
  };
  const rows = Object.entries(facts).flatMap(([label, lines]) =>
    [lines || []].flat().map((line, index) => [index === 0 ? label : '', line]),
  );
  const status = unavailable ? 'unavailable' : excluded ? 'excluded' : 'available';
  return `${name}: ${status}\n${table(rows)}`.trimEnd();
}

function renderCapabilities({ packets, transfers }: Capabilities): string[] {
  const lines = packets ? [`packets of up to ${byteCount(packets.maxBytes)}`] : [];
  if (transfers === undefined) return packets ? [...lines, 'put and get over packets'] : lines;
  const pages = transfers.pages ? ', many pages at once' : '';
  return [...lines, `put and get of ${transfers.local.join(' and ')} memory${pages}`];
}

function renderThresholds([kind, thresholds]: [string, Thresholds]): string {
  const sizes = Object.entries(thresholds as Record<keyof Thresholds, number>).map(
    ([key, bytes]) => `${key} ${byteCount(bytes)}`,
  );
  return `${kind}: ${sizes.join(', ')}`;
}
