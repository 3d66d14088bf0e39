import { atLeast, atMost, type Row } from '../row.js';
import type { ServingJob } from '../sides/job.js';

const MB = 1e6;
const WORDS_PER_PAGE = 1024;
const PEERS = { zeromq: 'zeromq', grpc: 'gRPC' } as const;

/** A row for each peer. A target is for the best of them, so it must be met in both. */
function rows(
  name: string,
  work: Pick<ServingJob, 'measure' | 'bytes'> & Partial<ServingJob>,
  judged: Pick<Row, 'compare' | 'target'>,
): Row[] {
  const job = { work: 'serving', source: 'region', stride: 1, ...work } as const;
  return (['zeromq', 'grpc'] as const).map((through) => ({
    name: `${name}, beside ${PEERS[through]}`,
    pinning: 'all CPUs',
    unit: 'time',
    job: { ...job, through: 'hawser' },
    against: { name: PEERS[through], job: { ...job, through } },
    ...judged,
  }));
}

export const servingRows: readonly Row[] = [
  ...rows(
    'Call with 1 KB',
    { measure: 'call', bytes: 1000, source: 'buffer' },
    { compare: 'time', target: atMost(0.5) },
  ),
  ...rows(
    'Call with 20 MB in a pool',
    { measure: 'call', bytes: 20 * MB, stride: WORDS_PER_PAGE },
    { target: atLeast(20) },
  ),
  ...[2, 20].flatMap((size) => [
    ...rows(
      `Gateway ${size} MB, time`,
      { measure: 'gateway', bytes: size * MB },
      { target: atLeast(1.3) },
    ),
    ...rows(
      `Gateway ${size} MB, CPU`,
      { measure: 'gateway-cpu', bytes: size * MB },
      { compare: 'time' },
    ),
  ]),
];
