import { atLeast, atMost, MiB, type Row, ucx } from '../row.js';
import type { Source } from '../sides/job.js';

const transport = 'shm';

// -o keeps UCX's idle responder from spinning, -z registers the buffer ahead, and -O is its window.
const ucxPuts = (bytes: number, iterations: number) =>
  ucx('sm', `-t ucp_put_bw -s ${bytes}`, iterations, ['-o', '-o -z -O 1024', '-z']);

const smallPut = (pace: 'dropped' | 'awaited'): Omit<Row, 'name'> => ({
  pinning: 'a core each',
  unit: 'rate',
  job: { work: 'put', transport, bytes: 8, source: 'buffer', pace },
  against: ucxPuts(8, 10_000_000),
});

const largePut = (bytes: number, source: Source): Omit<Row, 'name'> => ({
  pinning: 'all CPUs',
  unit: { bandwidthOf: bytes },
  job: { work: 'put', transport, bytes, source, pace: 'awaited' },
  against: ucxPuts(bytes, (4096 * MiB) / bytes),
});

const pingPong = {
  pinning: 'a core each',
  unit: 'time',
  job: { work: 'ping-pong', transport },
} as const;

export const shmRows: readonly Row[] = [
  { name: 'shm 8 B put rate', ...smallPut('dropped'), target: atLeast(1) },
  { name: 'shm 8 B put rate, each awaited', ...smallPut('awaited') },
  { name: 'shm 1 MiB put', ...largePut(MiB, 'region') },
  { name: 'shm 64 MiB put', ...largePut(64 * MiB, 'region'), target: atLeast(1.5) },
  {
    name: 'shm 64 MiB put, one core',
    ...largePut(64 * MiB, 'region'),
    pinning: 'sender on one core',
  },
  { name: 'shm 64 MiB put from a Buffer', ...largePut(64 * MiB, 'buffer') },
  {
    name: 'shm 8 B message one way',
    ...pingPong,
    against: ucx('sm', '-t ucp_am_lat -s 8', 1_000_000),
    compare: 'time',
    target: atMost(3),
  },
  {
    name: 'shm 8 B message one way, zeromq.js',
    ...pingPong,
    against: { name: 'zeromq.js', job: { work: 'zeromq' } },
    target: atLeast(50),
  },
  {
    name: 'shm 8 B message rate',
    pinning: 'a core each',
    unit: 'rate',
    job: { work: 'message-rate', transport },
    against: ucx('sm', '-t ucp_am_bw -s 8', 5_000_000, ['', '-O 1024']),
  },
];
