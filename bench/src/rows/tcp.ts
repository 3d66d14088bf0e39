import { atLeast, atMost, MiB, type Row, ucx } from '../row.js';

const transport = 'tcp';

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
    job: { work: 'put', transport, bytes: MiB, source: 'region', pace: 32 },
    against: ucx('tcp', `-t ucp_put_bw -s ${MiB}`, 2000, ['-O 32', '-O 4', '-O 32 -z']),
    target: atLeast(1),
  },
];
