import { conform, NO_MAPS, NO_READS } from './declare.js';
import { thirdParty } from './providers/subject.js';

await conform({
  'a provider of messages alone': { ...thirdParty('postbox'), skips: [NO_MAPS, NO_READS] },
  'a provider of late puts': { ...thirdParty('courier'), skips: [NO_MAPS] },
});
