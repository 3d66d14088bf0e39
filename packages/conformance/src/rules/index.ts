import type { Rule } from '../harness/rule.js';
import { abandoning } from './abandoning.js';
import { access } from './access.js';
import { atomics } from './atomics.js';
import { bounds } from './bounds.js';
import { cancellation } from './cancellation.js';
import { freeing } from './freeing.js';
import { handlers } from './handlers.js';
import { idleness } from './idleness.js';
import { isolation } from './isolation.js';
import { leaks } from './leaks.js';
import { lending } from './lending.js';
import { mapping } from './mapping.js';
import { matching } from './matching.js';
import { messages } from './messages.js';
import { ordering } from './ordering.js';
import { parting } from './parting.js';
import { pressure } from './pressure.js';
import { reporting } from './reporting.js';
import { revocation } from './revocation.js';
import { serving } from './serving.js';
import { transfers } from './transfers.js';
import { views } from './views.js';
import { waiting } from './waiting.js';

/** Rules that end a process come last, so that one pair of processes serves all the others. */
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
  serving,
  revocation,
  freeing,
  cancellation,
  abandoning,
  lending,
  bounds,
  isolation,
  idleness,
  leaks,
  parting,
].flat();
