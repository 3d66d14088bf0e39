import { atLeast, atMost, type Contender, MiB, type Row } from '../row.js';

const transport = 'efa';

function pingPong(bytes: number, iterations: number): Contender {
  return { name: 'fi_pingpong', job: { work: 'fi_pingpong', bytes, iterations } };
}

export const efaRows: readonly Row[] = [
  {
    name: 'efa stand-in 8 B message one way',
    pinning: 'a core each',
    unit: 'time',
    job: { work: 'ping-pong', transport },
    against: pingPong(8, 150_000),
    compare: 'time',
    target: atMost(1.5),
  },
  {
    // As in fi_pingpong, each transfer has arrived before the next starts.
    name: 'efa stand-in 1 MiB put, one at a time',
    pinning: 'a core each',
    unit: { bandwidthOf: MiB },
    job: { work: 'put', transport, bytes: MiB, source: 'region', pace: 'flushed' },
    against: pingPong(MiB, 3000),
    target: atLeast(0.9),
  },
];
