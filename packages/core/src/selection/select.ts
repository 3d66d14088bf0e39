import type { Cost } from '../provider/iface.js';
import type { Locality, OperationName, Rule } from './rule.js';

/** One way of doing an operation. */
export interface Candidate {
  readonly transport: string;
  readonly cost: Cost;
  /** It serves only sizes from here on. */
  readonly minBytes: number;
  /** It serves only where nothing else can. */
  readonly lastResort: boolean;
}

export interface Query {
  readonly operation: OperationName;
  /** Memory kinds. */
  readonly local: string;
  readonly remote: string;
  readonly locality: Locality;
}

export interface Selection<C> {
  readonly chosen: C;
  /** The index of the rule that decided, if one did. */
  readonly rule: number | undefined;
}

/** In microseconds. */
export function estimate({ latency, bandwidth }: Cost, size: number): number {
  return latency + size / bandwidth;
}

function applies({ when }: Rule, query: Query, size: number): boolean {
  return (
    (when.operation ?? query.operation) === query.operation &&
    (when.locality ?? query.locality) === query.locality &&
    (when.memory === undefined || when.memory === query.local || when.memory === query.remote) &&
    size >= (when.minSize ?? 0) &&
    size <= (when.maxSize ?? Infinity)
  );
}

function cheapest<C extends Candidate>(
  candidates: readonly C[],
  size: number,
  transport?: string,
): C | undefined {
  let best: C | undefined;
  for (const candidate of candidates) {
    if (size < candidate.minBytes || candidate.transport !== (transport ?? candidate.transport))
      continue;
    if (best === undefined || (best.lastResort && !candidate.lastResort)) best = candidate;
    else if (!candidate.lastResort && estimate(candidate.cost, size) < estimate(best.cost, size)) {
      best = candidate;
    }
  }
  return best;
}

/** Rules first, then cost. One candidate must serve every size. */
export function select<C extends Candidate>(
  candidates: readonly C[],
  query: Query,
  size: number,
  rules: readonly Rule[],
): Selection<C> {
  for (let index = 0; index < rules.length; index++) {
    if (!applies(rules[index]!, query, size)) continue;
    for (const transport of rules[index]!.prefer) {
      const chosen = cheapest(candidates, size, transport);
      if (chosen !== undefined) return { chosen, rule: index };
    }
  }
  return { chosen: cheapest(candidates, size)!, rule: undefined };
}

/** The index of the rule that should decide, if no transport that it prefers is a candidate at all. */
export function passedRule(
  candidates: readonly Candidate[],
  query: Query,
  size: number,
  rules: readonly Rule[],
): number | undefined {
  const applying = rules.filter((rule) => applies(rule, query, size));
  const served = applying.some(({ prefer }) =>
    candidates.some(({ transport }) => prefer.includes(transport)),
  );
  return served || applying.length === 0 ? undefined : rules.indexOf(applying[0]!);
}

/** In order, 0 and every size at which `select` may answer otherwise than for one byte less. */
export function breakpoints(
  candidates: readonly Candidate[],
  rules: readonly Rule[],
  more: readonly number[] = [],
): number[] {
  const sizes = new Set([0, ...more]);
  for (const { when } of rules) sizes.add(when.minSize ?? 0).add((when.maxSize ?? -1) + 1);
  for (const { cost, minBytes } of candidates) {
    sizes.add(minBytes);
    for (const { cost: other } of candidates) {
      const crossing = (other.latency - cost.latency) / (1 / cost.bandwidth - 1 / other.bandwidth);
      // Both neighbours, since rounding decides a tie.
      if (crossing > 0)
        sizes
          .add(Math.floor(crossing))
          .add(Math.floor(crossing) + 1)
          .add(Math.floor(crossing) + 2);
    }
  }
  return [...sizes].filter(Number.isSafeInteger).sort((a, b) => a - b);
}

/** The largest size up to which `select` gives the same candidate as for size 0. */
export function reach(
  candidates: readonly Candidate[],
  query: Query,
  rules: readonly Rule[],
): number {
  const at = (size: number): Candidate => select(candidates, query, size, rules).chosen;
  return (breakpoints(candidates, rules).find((size) => at(size) !== at(0)) ?? Infinity) - 1;
}
