import { atMost, type Row } from '../row.js';
import type { IdlePeersJob } from '../sides/job.js';

/** What peers that say nothing cost the one that talks. */
export const idlePeerRows: readonly Row[] = (['peer', 'context'] as const).flatMap(
  (receiveOn): Row[] => {
    const among = (idle: number): IdlePeersJob => ({
      work: 'idle-peers',
      transport: 'shm',
      idle,
      receiveOn,
    });
    const row = (idle: number, fewer: number): Row => ({
      name: `shm round trip, ${idle.toLocaleString('en')} idle peers, ${receiveOn}.receive`,
      pinning: 'a core each',
      unit: 'time',
      job: among(idle),
      against: { name: `${fewer} idle`, job: among(fewer) },
      compare: 'time',
    });
    return [row(10, 0), { ...row(1000, 10), target: atMost(2) }];
  },
);
