import { atMost, type Row } from '../row.js';

/** A short, unpinned program from its first message on, against the warm and pinned row of latency. */
export const plainEchoRows: readonly Row[] = (
  [
    ['shm', 200_000],
    ['tcp', 20_000],
  ] as const
).map(([transport, trips]) => ({
  name: `${transport} 8 B message one way, plain echo`,
  pinning: 'all CPUs',
  unit: 'time',
  job: { work: 'plain-echo', transport, trips },
  against: { name: 'warm, pinned', job: { work: 'ping-pong', transport }, pinning: 'a core each' },
  compare: 'time',
  target: atMost(1.25),
}));
