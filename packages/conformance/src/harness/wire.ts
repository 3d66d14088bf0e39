// What the suite and its two processes tell each other. None of it goes through the subject.
import type { Role } from './rule.js';
import type { Subject } from './subject.js';

export interface Task {
  /** `probe` only connects, and finds out whether to skip the rule. */
  readonly type: 'run' | 'probe';
  readonly rule: string;
}

export type Order =
  | (Task & { readonly role: Role; readonly subject: Subject })
  | { readonly type: 'met'; readonly value: unknown };

export type Report =
  | { readonly type: 'meet'; readonly value: unknown }
  | { readonly type: 'case'; readonly text: string }
  | { readonly type: 'done'; readonly skipReason: string | undefined }
  | { readonly type: 'failed'; readonly text: string };
