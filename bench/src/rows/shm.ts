import { atLeast, atMost, MiB, type Row, ucx } from '../row.js';
import type { PutJob, Source } from '../sides/job.js';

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

const messageRate = {
  pinning: 'a core each',
  unit: 'rate',
  job: { work: 'message-rate', transport },
} as const;

const ucxLatency = ucx('sm', '-t ucp_am_lat -s 8', 1_000_000);

export const shmRows: readonly Row[] = [
  { name: 'shm 8 B put rate', ...smallPut('dropped'), target: atLeast(1.5) },
  { name: 'shm 8 B put rate, each awaited', ...smallPut('awaited') },
  ...[1, 64].flatMap((mib): Row[] => {
    const row = largePut(mib * MiB, 'region');
    const memcpy = { name: 'memcpy', job: { ...(row.job as PutJob), memcpy: true } };
    return [
      { name: `shm ${mib} MiB put`, ...row, target: atLeast(2) },
      { name: `shm ${mib} MiB put, memcpy`, ...row, against: memcpy, target: atLeast(0.9) },
    ];
  }),
  {
    name: 'shm 64 MiB put, one core',
    ...largePut(64 * MiB, 'region'),
    pinning: 'sender on one core',
  },
  { name: 'shm 64 MiB put from a Buffer', ...largePut(64 * MiB, 'buffer') },
  {
    name: 'shm 8 B message one way, onMessage',
    ...pingPong,
    job: { work: 'handler-ping-pong', transport },
    against: ucxLatency,
    compare: 'time',
    target: atMost(1.25),
  },
  {
    name: 'shm 8 B message one way, awaited',
    ...pingPong,
    against: ucxLatency,
    compare: 'time',
    target: atMost(2),
  },
  {
    name: 'shm 8 B message one way, zeromq.js',
    ...pingPong,
    against: { name: 'zeromq.js', job: { work: 'zeromq', measure: 'ping-pong' } },
    target: atLeast(50),
  },
  {
    name: 'shm 8 B message rate',
    ...messageRate,
    against: ucx('sm', '-t ucp_am_bw -s 8', 5_000_000, ['', '-O 1024']),
    target: atLeast(0.6),
  },
  {
    name: 'shm 8 B message rate, zeromq.js',
    ...messageRate,
    against: { name: 'zeromq.js', job: { work: 'zeromq', measure: 'message-rate' } },
    target: atLeast(40),
  },
  {
    name: 'shm 1 MiB messages between Buffers',
    pinning: 'a core each',
    unit: { bandwidthOf: MiB },
    job: { work: 'bulk', transport, bytes: MiB },
    against: ucx('sm', `-t tag_bw -s ${MiB}`, 5000, ['', '-O 1', '-z']),
    target: atLeast(1),
  },
];
