import { atLeast, MiB, type Row } from '../row.js';
import type { Source } from '../sides/job.js';

const WORDS_PER_PAGE = 1024;

function handOver(source: Source, stride: number): Omit<Row, 'name'> {
  const job = { work: 'python', bytes: 64 * MiB, source, stride } as const;
  return {
    pinning: 'all CPUs',
    unit: 'time',
    job: { ...job, through: 'hawser' },
    against: { name: 'Unix socket', job: { ...job, through: 'socket' } },
  };
}

export const pythonRows: readonly Row[] = [
  {
    name: 'Python 64 MiB, a word of each page summed',
    ...handOver('region', WORDS_PER_PAGE),
    target: atLeast(10),
  },
  { name: 'Python 64 MiB, every word summed', ...handOver('region', 1) },
  {
    name: 'Python 64 MiB from a Buffer, a word of each page',
    ...handOver('buffer', WORDS_PER_PAGE),
  },
];
