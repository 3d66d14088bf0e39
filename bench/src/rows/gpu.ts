import type { TorchJob } from '../gpu/references.js';
import { atLeast, atMost, GiB, KiB, MiB, type Row, ucx } from '../row.js';
import type { Job, PagesJob, PutJob } from '../sides/job.js';
import { busRows } from './bus.js';

const transport = 'cuda-ipc';
const PAGES = 4096;
const POOL_BYTES = 2 * GiB;

const pages = (pageBytes: number, how?: Partial<PagesJob>): Job => ({
  work: 'pages',
  transport,
  pageBytes,
  pages: PAGES,
  poolBytes: POOL_BYTES,
  ...how,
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

const torchPages = (how: TorchJob['how']): TorchJob => ({
  work: 'torch',
  how,
  pageBytes: 32 * KiB,
  pages: PAGES,
  poolBytes: POOL_BYTES,
});

const inTorch = (name: string, how: TorchJob['how']): Omit<Row, 'name'> => ({
  pinning: 'all CPUs',
  unit: 'time',
  job: pages(32 * KiB),
  against: { name, job: torchPages(how) },
});

export const gpuRows: readonly Row[] = [
  {
    name: 'gpu 4,096 pages of 32 KiB',
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB),
    against: ucxPages,
    target: atLeast(200),
  },
  {
    name: 'gpu 4,096 pages of 32 KiB, batch copy',
    ...inTorch('cuMemcpyBatchAsync', 'batch'),
    target: atLeast(100),
  },
  { name: 'gpu 4,096 pages of 32 KiB, indexed copy', ...inTorch('PyTorch', 'indexed') },
  {
    name: 'gpu 4,096 pages of 32 KiB, Python to Python',
    pinning: 'all CPUs',
    unit: 'time',
    job: torchPages('hawser'),
    against: { name: 'Node', job: pages(32 * KiB) },
    compare: 'time',
    target: atMost(1.5),
  },
  {
    name: 'gpu 4,096 pages of 32 KiB, Python beside indexed copy',
    ...inTorch('PyTorch', 'indexed'),
    job: torchPages('hawser'),
  },
  {
    name: 'gpu 4,096 pages of 32 KiB, owner busy',
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB, { busy: 'time the puts' }),
    against: {
      name: 'a copy per page',
      job: pages(32 * KiB, { busy: 'time the puts', copyEach: true }),
    },
    target: atLeast(1),
  },
  {
    name: "gpu owner's kernel under those puts",
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB, { busy: 'time the owner' }),
    against: { name: 'alone', job: pages(32 * KiB, { busy: 'time the owner alone' }) },
    compare: 'time',
  },
  {
    name: 'gpu 4,096 separate puts of 32 KiB',
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(32 * KiB, { separately: true }),
    against: ucxPages,
    target: atLeast(20),
  },
  {
    name: 'gpu 256 MiB put',
    pinning: 'all CPUs',
    unit: { bandwidthOf: 256 * MiB },
    job: put(256 * MiB, 32),
    against: ucxPuts(256 * MiB, 2000, ['-O 32', '-O 32 -z']),
    target: atLeast(0.98),
  },
  {
    name: 'gpu 256 MiB put, 300 unawaited',
    pinning: 'all CPUs',
    unit: 'time',
    job: { work: 'burst', transport, bytes: 256 * MiB, puts: 300 },
    against: ucxPuts(256 * MiB, 2000, ['-O 32', '-O 32 -z']),
    compare: 'time',
    target: atMost(1.02),
  },
  {
    name: 'gpu 64 layers of 64 pages of 32 KiB',
    pinning: 'all CPUs',
    unit: 'time',
    job: {
      work: 'layers',
      transport,
      layers: 64,
      pageBytes: 32 * KiB,
      pages: PAGES / 64,
      poolBytes: POOL_BYTES / 64,
    },
    against: { name: 'one call', job: pages(32 * KiB) },
    compare: 'time',
    target: atMost(1.5),
  },
  {
    name: 'gpu 8 B put to completion',
    pinning: 'all CPUs',
    unit: 'time',
    job: put(8, 'flushed'),
    against: ucxPuts(8, 40_000, ['-O 1', '-O 1 -z']),
    compare: 'time',
    target: atMost(0.8),
  },
  ...(
    [
      [4, 1.6],
      [32, 1.25],
      [256, 1.1],
    ] as const
  ).map(([kib, ratio]): Row => ({
    name: `gpu 4,096 pages of ${kib} KiB, contiguous copy`,
    pinning: 'all CPUs',
    unit: 'time',
    job: pages(kib * KiB),
    against: { name: 'contiguous', job: put(PAGES * kib * KiB, 'flushed') },
    compare: 'time',
    target: atMost(ratio),
  })),
  ...busRows,
];
