import { libraries, standIn } from '../../../fabric/test/libraries.js';
import { NO_MAPS } from './declare.js';

/** The stand-in of each real libfabric, on one network interface. */
export function standInSubjects(where, device) {
  const subjects = Object.values(libraries).map(({ name, unavailable, env }) => [
    `efa on the stand-in of ${name}, ${where}`,
    {
      unavailable,
      transport: 'efa',
      options: standIn(device),
      origin: { env },
      target: { env },
      skips: [NO_MAPS],
    },
  ]);
  return Object.fromEntries(subjects);
}

/** Under `strict`, so that device memory cannot pass by being staged. */
export function efaSubject(memory, env, unavailable) {
  const rank = (LOCAL_RANK) => ({ env: { ...env, LOCAL_RANK, LOCAL_WORLD_SIZE: '2' } });
  const options = { transports: 'efa', strict: true };
  return {
    unavailable,
    transport: 'efa',
    options,
    memory,
    origin: rank('0'),
    target: rank('1'),
    skips: [NO_MAPS],
  };
}
