import type { Explanation } from '@hawser/core';
import type { Side } from './side.js';
import type { Subject } from './subject.js';

export type Role = 'origin' | 'target';

/** One behaviour. Its two halves run at once, in two processes, on a connection of their own. */
export interface Rule extends Record<Role, (side: Side) => Promise<void>> {
  readonly name: string;
  /** The guarantee to applications that the rule tests. */
  readonly promise: string;
  /** Overrides of the section `core` of the settings. */
  readonly core?: Readonly<Record<string, number>>;
  /** Gives the reason to skip the rule, if it does not apply to a subject with these routes. */
  readonly skipReason?: (explanation: Explanation, subject: Subject) => string | undefined;
  /** Whether the target's process dies in this rule. */
  readonly fatal?: boolean;
}

export function withPromise(promise: string, rules: readonly Omit<Rule, 'promise'>[]): Rule[] {
  return rules.map((rule) => ({ ...rule, promise }));
}
