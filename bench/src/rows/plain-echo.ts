import { atMost, type Row } from '../row.js';

/** An unpinned program with default settings, against the warm and pinned row of latency. */
export const plainEchoRows: readonly Row[] = (
  [
    ['shm', 200_000],
    ['tcp', 20_000],
  ] as const
).flatMap(([transport, trips]) => {
  const row = (name: string, untimedTrips: number): Row => ({
    name: `${transport} 8 B message one way, ${name}`,
    pinning: 'all CPUs',
    unit: 'time',
    job: { work: 'plain-echo', transport, trips, untimedTrips },
    against: { name: 'pinned', job: { work: 'ping-pong', transport }, pinning: 'a core each' },
    compare: 'time',
    target: atMost(1.25),
  });
  return [row('plain echo', 0), row('plain echo, warm', 5 * trips)];
});
