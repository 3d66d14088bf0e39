import { conform, NO_MAPS, NO_READS } from './declare.js';

await conform({
  'cuda-ipc alone, on host memory': {
    transport: 'control',
    options: { transports: 'cuda-ipc' },
    skips: [NO_MAPS, NO_READS],
  },
});
