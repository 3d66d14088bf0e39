import type { Explanation } from '@hawser/core';
import type { Side } from './side.js';
import type { Subject } from './subject.js';

export type Role = 'origin' | 'target';

/** One behaviour. Its two halves run at once, in two processes, on a connection of their own. */
export interface Rule extends Record<Role, (side: Side) => Promise<void>> {
  readonly name: string;
  /** What an application has been told that it can rely on. */
  readonly promise: string;
  /** Overrides of the section `core` of the settings. */
  readonly core?: Readonly<Record<string, number>>;
  /** Why a subject with these routes cannot be held to the rule, if it cannot. */
  readonly obstacle?: (explanation: Explanation, subject: Subject) => string | undefined;
  /** The target's half ends in its death. */
  readonly fatal?: boolean;
}

export function keeping(promise: string, rules: readonly Omit<Rule, 'promise'>[]): Rule[] {
  return rules.map((rule) => ({ ...rule, promise }));
}
