import { conform, NO_MAPS, NO_READS } from './declare.js';

const skips = [NO_MAPS, NO_READS];

await conform({
  tcp: { transport: 'tcp', options: { transports: 'tcp' }, skips },
  'tcp with three threads': {
    transport: 'tcp',
    options: { transports: 'tcp', settings: { tcp: { threads: 3 } } },
    skips,
  },
  'tcp without the addon': {
    module: new URL('without-addon.js', import.meta.url).href,
    transport: 'tcp',
    origin: { env: { NODE_OPTIONS: '--no-addons' } },
    target: { env: { NODE_OPTIONS: '--no-addons' } },
    skips,
  },
});
