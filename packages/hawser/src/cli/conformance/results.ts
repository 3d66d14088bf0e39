import type { Check } from '@hawser/conformance';

/** How one rule fared. `reason` says why it was skipped, or how it was broken. */
export interface Result {
  readonly rule: string;
  readonly promise: string;
  readonly outcome: 'passed' | 'failed' | 'skipped';
  readonly reason?: string;
}

export async function resultOf(check: Check): Promise<Result> {
  const { name: rule, promise, skipped } = check;
  if (skipped !== undefined) return { rule, promise, outcome: 'skipped', reason: skipped };
  try {
    await check.run();
    return { rule, promise, outcome: 'passed' };
  } catch (error) {
    return { rule, promise, outcome: 'failed', reason: (error as Error).message };
  }
}

export function render({ rule, outcome, reason = '' }: Result): string {
  if (outcome === 'passed') return `passed   ${rule}`;
  if (outcome === 'skipped') return `skipped  ${rule} (${reason})`;
  return `FAILED   ${reason.replaceAll('\n', '\n         ')}`;
}

export function tally(results: readonly Result[]): Record<Result['outcome'], number> {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of results) counts[outcome]++;
  return counts;
}
