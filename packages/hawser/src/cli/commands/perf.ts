import { writeFile } from 'node:fs/promises';
import { HawserError } from '@hawser/core';
import { defineCommand } from '../command.js';
import { chart } from '../perf/chart.js';
import { withPartner } from '../perf/partner.js';
import { options, readPlan } from '../perf/plan.js';
import { Report } from '../perf/report.js';
import { listen } from '../perf/server.js';
import { sweep } from '../perf/sweep.js';
import { printJson } from '../text.js';

export default defineCommand({
  summary: 'Measure latency, bandwidth and rate between two processes',
  options,
  async run(values) {
    const plan = readPlan(values);
    if (plan.listen !== undefined) return listen(plan.open, plan.listen, values.json === true);
    const report = new Report(plan, values.json !== true);
    try {
      await withPartner(plan, (context, peer) => sweep(context, peer, plan, report));
    } finally {
      report.clearProgress();
    }
    const { memory, remoteMemory, buffers, window } = plan;
    if (values.json) printJson({ memory, remoteMemory, buffers, window, results: report.results });
    if (values.svg !== undefined) await save(values.svg, chart(report.results));
    return 0;
  },
});

async function save(file: string, text: string): Promise<void> {
  try {
    await writeFile(file, text);
  } catch (cause) {
    const message = `The chart could not be saved: ${(cause as Error).message}`;
    throw new HawserError('HAWSER_INVALID_ARGUMENT', message, { cause });
  }
}
