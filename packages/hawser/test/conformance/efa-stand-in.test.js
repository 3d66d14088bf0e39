import { libraries, standIn } from '../../../provider-efa/test/libraries.js';
import { conform, NO_MAPS } from './declare.js';

const subjects = Object.values(libraries).map(({ name, unavailable, env }) => [
  `efa on the stand-in of ${name}`,
  {
    unavailable,
    transport: 'efa',
    options: standIn(),
    origin: { env },
    target: { env },
    skips: [NO_MAPS],
  },
]);

await conform(Object.fromEntries(subjects));
