import type { Check } from '@hawser/conformance';

/** The outcome of one rule. `reason` says why it was skipped, or how it was broken. */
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

const MAX_LISTED = 20;

/**
 * Repeats the failures at the end of a run, when they have scrolled away. Empty if there were none.
 */
export function listFailures(results: readonly Result[]): string {
  const failed = results.filter(({ outcome }) => outcome === 'failed').map(({ rule }) => rule);
  if (failed.length === 0) return '';
  const more = failed.length > MAX_LISTED ? [`and ${failed.length - MAX_LISTED} more`] : [];
  const lines = [...failed.slice(0, MAX_LISTED), ...more].map((line) => `  ${line}\n`);
  return `\nThese failed; --only runs one again:\n${lines.join('')}`;
}
