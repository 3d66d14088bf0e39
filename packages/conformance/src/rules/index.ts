import type { Rule } from '../harness/rule.js';
import { access } from './access.js';
import { atomics } from './atomics.js';
import { cancellation } from './cancellation.js';
import { freeing } from './freeing.js';
import { handlers } from './handlers.js';
import { leaks } from './leaks.js';
import { mapping } from './mapping.js';
import { matching } from './matching.js';
import { messages } from './messages.js';
import { ordering } from './ordering.js';
import { parting } from './parting.js';
import { pressure } from './pressure.js';
import { reporting } from './reporting.js';
import { revocation } from './revocation.js';
import { transfers } from './transfers.js';
import { views } from './views.js';
import { waiting } from './waiting.js';

/** Those that end a process come last, so that one pair serves all the others. */
export const rules: readonly Rule[] = [
  reporting,
  transfers,
  views,
  atomics,
  access,
  messages,
  matching,
  handlers,
  pressure,
  ordering,
  waiting,
  mapping,
  revocation,
  freeing,
  cancellation,
  leaks,
  parting,
].flat();
