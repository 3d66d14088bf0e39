import { NO_MAPS, NO_READS } from './declare.js';
import { conformBetweenNamespaces } from './two-hosts.js';

await conformBetweenNamespaces({
  'tcp between two network namespaces': { transport: 'tcp', skips: [NO_MAPS, NO_READS] },
});
