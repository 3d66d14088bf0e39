import { atLeast, atMost, GiB, KiB, MiB, type Row, ucx } from '../row.js';
import type { Job, PutJob } from '../sides/job.js';

const transport = 'cuda-ipc';
const PAGES = 4096;

const pages = (pageBytes: number, separately = false): Job => ({
  work: 'pages',
  transport,
  pageBytes,
  pages: PAGES,
  poolBytes: 2 * GiB,
  separately,
});

const put = (bytes: number, pace: PutJob['pace']): Job => ({
  work: 'put',
  transport,
  bytes,
  source: 'region',
  pace,
});

const ucxPuts = (bytes: number, iterations: number, tunings: string[], times?: number) =>
  ucx('sm,cuda_ipc,cuda_copy', `-t ucp_put_bw -m cuda -s ${bytes}`, iterations, tunings, times);

// UCX puts one page again and again, which is no harder than scattered ones.
const ucxPages = ucxPuts(32 * KiB, 10 * PAGES, ['-O 32', '-O 256 -z'], PAGES);

export const gpuRows: readonly Row[] = [
  {
    name: 'gpu 4,096 pages of 32 KiB',
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB),
    against: ucxPages,
    target: atLeast(100),
  },
  {
    name: 'gpu 4,096 separate puts of 32 KiB',
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB, true),
    against: ucxPages,
    target: atLeast(20),
  },
  {
    name: 'gpu 256 MiB put',
    pinning: 'all CPUs',
    unit: { bandwidthOf: 256 * MiB },
    job: put(256 * MiB, 32),
    against: ucxPuts(256 * MiB, 2000, ['-O 32', '-O 32 -z']),
    target: atLeast(0.95),
  },
  {
    name: 'gpu 8 B put to completion',
    pinning: 'all CPUs',
    unit: 'time',
    job: put(8, 'flushed'),
    against: ucxPuts(8, 40_000, ['-O 1', '-O 1 -z']),
    compare: 'time',
    target: atMost(1),
  },
  ...[4, 32, 256].map((kib): Row => ({
    name: `gpu 4,096 pages of ${kib} KiB, one put`,
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(kib * KiB),
    against: { name: 'contiguous', job: put(PAGES * kib * KiB, 'flushed') },
    compare: 'time',
  })),
];
