import { atMost, GiB, type Row, under } from '../row.js';

const transport = 'shm';

/** What Hawser costs the JavaScript runtime. */
export const runtimeRows: readonly Row[] = [
  {
    name: 'import, open and connect',
    pinning: 'all CPUs',
    unit: 'time',
    job: { work: 'start', bare: false },
    against: { name: 'bare node', job: { work: 'start', bare: true } },
    compare: 'excess',
    target: under(0.1),
  },
  ...(['buffer', 'region'] as const).map((source): Row => ({
    name: `loop stall, 1 GiB put from a ${source === 'buffer' ? 'Buffer' : 'Region'}`,
    pinning: 'all CPUs',
    unit: 'time',
    job: { work: 'stall', transport, bytes: GiB, source },
    target: under(0.01),
  })),
  ...(['put', 'get'] as const).map((operation): Row => ({
    name: `heap per 8 B ${operation}`,
    pinning: 'a core each',
    unit: 'heap',
    job: { work: 'heap', transport, operation },
    target: atMost(0),
  })),
];
