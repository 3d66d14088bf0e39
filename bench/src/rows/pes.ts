import { atMost, type Row } from '../row.js';

/** Two PEs on one host, beside Open MPI's OSHMEM over UCX. */
export const peRows: readonly Row[] = (
  [
    ['put and wait, one way', 'put', 2],
    ['barrier', 'barrier', 1.5],
    ['1 MiB sum of doubles', 'sum', 0.8],
  ] as const
).map(([name, operation, ratio]) => ({
  name: `PEs: ${name}`,
  pinning: 'a core each',
  unit: 'time',
  job: { work: 'pes', library: 'hawser', operation },
  against: { name: 'OSHMEM', job: { work: 'pes', library: 'oshmem', operation } },
  compare: 'time',
  target: atMost(ratio),
}));
