import { conform, NO_MAPS } from '../../../hawser/test/conformance/declare.js';
import { PATIENCE, subjects } from './subjects.js';

const each = subjects.map(({ name, unavailable, env }) => [
  `verbs on ${name}`,
  {
    unavailable,
    transport: 'verbs',
    options: { transports: 'verbs' },
    origin: { env },
    target: { env },
    timeout: PATIENCE,
    skips: [NO_MAPS],
  },
]);

await conform(Object.fromEntries(each));
