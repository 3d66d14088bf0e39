import { atLeast, atMost, KiB, MiB, type Row } from '../row.js';
import type { PythonJob } from '../sides/job.js';

const WORDS_PER_PAGE = 1024;

function handOver(how: Partial<PythonJob>, other: 'socket' | 'node' = 'socket'): Omit<Row, 'name'> {
  const job: PythonJob = {
    work: 'python',
    through: 'hawser',
    bytes: 64 * MiB,
    source: 'region',
    taken: 'mapped',
    stride: WORDS_PER_PAGE,
    ...how,
  };
  const name = other === 'node' ? 'Node' : job.tcp ? 'TCP socket' : 'Unix socket';
  return {
    pinning: 'all CPUs',
    unit: 'time',
    job,
    against: { name, job: { ...job, through: other } },
  };
}

export const pythonRows: readonly Row[] = [
  { name: 'Python 64 MiB, a word of each page summed', ...handOver({}), target: atLeast(10) },
  { name: 'Python 64 MiB, every word summed', ...handOver({ stride: 1 }) },
  { name: 'Python 64 MiB from a Buffer, a word of each page', ...handOver({ source: 'buffer' }) },
  {
    name: 'Python receives 20 MB',
    ...handOver({ bytes: 5000 * 4 * KiB, source: 'buffer', taken: 'message' }),
    target: atLeast(0.9),
  },
  {
    name: 'Python gets 64 MiB over TCP',
    ...handOver({ taken: 'get', tcp: true }),
    target: atLeast(0.9),
  },
  ...[32, 4].map((kib): Row => ({
    name: `Python gets 1,024 pages of ${kib} KiB over TCP`,
    ...handOver({ bytes: 1024 * kib * KiB, taken: kib * KiB, tcp: true }, 'node'),
    compare: 'time',
    target: atMost(1.5),
  })),
];
