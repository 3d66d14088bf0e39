import { atLeast, atMost, KiB, MiB, type Row, ucx } from '../row.js';
import type { PagesJob, PutJob } from '../sides/job.js';

const transport = 'tcp';

const put = (bytes: number, pace: PutJob['pace']): PutJob => ({
  work: 'put',
  transport,
  bytes,
  source: 'region',
  pace,
});
const ucxPuts = (bytes: number, iterations: number) =>
  ucx('tcp', `-t ucp_put_bw -s ${bytes}`, iterations, ['-O 32', '-O 4', '-O 32 -z']);
const pages: PagesJob = {
  work: 'pages',
  transport,
  pageBytes: 32 * KiB,
  pages: 4096,
  poolBytes: 256 * MiB,
};

// UCX's responder has to make progress over TCP, so -o is no option here.
export const tcpRows: readonly Row[] = [
  {
    name: 'tcp 8 B message one way',
    pinning: 'a core each',
    unit: 'time',
    job: { work: 'ping-pong', transport },
    against: ucx('tcp', '-t ucp_am_lat -s 8', 40_000),
    compare: 'time',
    target: atMost(1.5),
  },
  {
    name: 'tcp 8 B message rate',
    pinning: 'a core each',
    unit: 'rate',
    job: { work: 'message-rate', transport },
    against: ucx('tcp', '-t ucp_am_bw -s 8', 100_000, ['', '-O 1024']),
    target: atLeast(10),
  },
  {
    name: 'tcp 1 MiB put',
    pinning: 'all CPUs',
    unit: { bandwidthOf: MiB },
    job: put(MiB, 32),
    against: ucxPuts(MiB, 2000),
    target: atLeast(1),
  },
  {
    name: 'tcp 1 MiB put, 1,500 before each flush',
    pinning: 'all CPUs',
    unit: { bandwidthOf: MiB },
    job: put(MiB, 'bursts'),
    against: ucxPuts(MiB, 2000),
    target: atLeast(1),
  },
  {
    name: 'tcp 64 MiB put',
    pinning: 'all CPUs',
    unit: { bandwidthOf: 64 * MiB },
    job: put(64 * MiB, 4),
    against: ucxPuts(64 * MiB, 30),
    // It takes 16 cores.
    target: atLeast(3),
  },
  {
    name: 'tcp 1 MiB messages between Buffers',
    pinning: 'all CPUs',
    unit: { bandwidthOf: MiB },
    job: { work: 'bulk', transport, bytes: MiB },
    against: ucx('tcp', `-t ucp_am_bw -s ${MiB}`, 2000, ['-O 32', '-O 4']),
  },
  {
    name: 'tcp 8 MiB put over two links',
    pinning: 'all CPUs',
    unit: { bandwidthOf: 8 * MiB },
    job: { ...put(8 * MiB, 'awaited'), links: 2 },
    against: { name: 'one link', job: { ...put(8 * MiB, 'awaited'), links: 1 } },
    target: atLeast(1.8),
  },
  {
    name: 'tcp 8 B get from a busy owner',
    pinning: 'all CPUs',
    unit: 'time',
    job: { work: 'get', transport, bytes: 8, busy: true },
    against: { name: 'idle', job: { work: 'get', transport, bytes: 8 } },
    compare: 'time',
    target: atMost(2),
  },
  {
    name: 'tcp 4,096 GPU pages of 32 KiB',
    pinning: 'all CPUs',
    unit: { bandwidthOf: 128 * MiB },
    job: { ...pages, memory: 'cuda' },
    against: { name: 'host pages', job: pages },
    target: atLeast(0.8),
  },
];
