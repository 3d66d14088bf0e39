import type { Subject } from '@hawser/conformance';
import { withPartner } from '../perf/partner.js';
import { readPlan } from '../perf/plan.js';
import { Report, type Result } from '../perf/report.js';
import { sweep } from '../perf/sweep.js';
import { print } from '../text.js';
import type { OtherHost } from './other-host.js';

/**
 * What `hawser perf` measures with one kind of memory on both sides. After a `failure`, the results
 * are partial.
 */
export interface Speed {
  readonly memory: string;
  readonly results: readonly Result[];
  readonly failure?: string;
}

export async function measureSpeed(
  other: OtherHost,
  subject: Subject,
  asTable: boolean,
): Promise<Speed[]> {
  const speeds: Speed[] = [];
  for (const memory of new Set(['host', ...(subject.memory ?? [])])) {
    const plan = { ...readPlan({ memory }), open: subject.options ?? {} };
    const report = new Report(plan, asTable);
    if (asTable) print('');
    try {
      const connect = await other.ask<string>('speed');
      await withPartner({ ...plan, connect }, (context, peer) =>
        sweep(context, peer, plan, report),
      );
      speeds.push({ memory, results: report.results });
    } catch (error) {
      const failure = (error as Error).message;
      report.clearProgress();
      if (asTable) print(`FAILED   The speed of ${memory} memory was not measured: ${failure}`);
      speeds.push({ memory, results: report.results, failure });
    }
  }
  return speeds;
}
