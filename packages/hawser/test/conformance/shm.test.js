import { conform } from './declare.js';

await conform({
  shm: { transport: 'shm', options: { transports: 'shm' } },
  'shm without cross-memory attach': {
    transport: 'shm',
    options: { transports: 'shm', settings: { shm: { crossMemoryAttach: false } } },
  },
});
