// Between a GPU and the host.
import type { BusJob } from '../gpu/jobs.js';
import { atLeast, type Contender, GiB, KiB, MiB, type Row, ucx } from '../row.js';

type Shape = Pick<BusJob, 'pageBytes' | 'pages' | 'poolBytes'>;
type Towards = 'gpu' | 'host';

const WHOLE: Shape = { pageBytes: 128 * MiB, pages: 1, poolBytes: 128 * MiB };
const pagesOf = (kib: number): Shape => ({ pageBytes: kib * KiB, pages: 4096, poolBytes: GiB });
const SHAPES = [
  ['128 MiB', WHOLE],
  ['4,096 pages of 4 KiB', pagesOf(4)],
  ['4,096 pages of 32 KiB', pagesOf(32)],
] as const;
const DIRECTIONS = ['gpu', 'host'] as const;

const job = (
  shape: Shape,
  towards: Towards,
  local: BusJob['local'],
  more?: Partial<BusJob>,
): BusJob => ({
  work: 'bus',
  transport: 'cuda-ipc',
  operation: (towards === 'host') === (local === 'cuda') ? 'put' : 'get',
  local,
  ...shape,
  ...more,
});

const pinned = ({ pages, pageBytes }: Shape, towards: Towards): Contender => ({
  name: 'pinned copy',
  job: { work: 'pinned', towards, bytes: pages * pageBytes },
});

/** UCX sends one page again and again, which is no harder than scattered ones. */
function ucxSends({ pages, pageBytes }: Shape, towards: Towards): Contender {
  const memory = towards === 'gpu' ? 'host,cuda' : 'cuda,host';
  const flags = `-t tag_bw -m ${memory} -s ${pageBytes}`;
  return ucx('sm,cuda_ipc,cuda_copy', flags, pages === 1 ? 20 : 5 * pages, undefined, pages);
}

const row = (name: string, ours: BusJob, against: Contender, least?: number): Row => ({
  name: `gpu bus ${name}`,
  pinning: 'all CPUs',
  unit: { bandwidthOf: ours.pages * ours.pageBytes },
  job: ours,
  against,
  ...(least !== undefined && { target: atLeast(least) }),
});

const KV = pagesOf(32);
const memcpy: Contender = { name: 'memcpy', job: job(WHOLE, 'gpu', 'buffer', { memcpy: true }) };

export const busRows: readonly Row[] = [
  ...SHAPES.flatMap(([what, shape]) =>
    DIRECTIONS.flatMap((towards) => {
      const name = `${what} to ${towards}`;
      const reference = pinned(shape, towards);
      return [
        row(`${name}, our host memory`, job(shape, towards, 'host'), reference, 0.85),
        row(`${name}, the peer's host memory`, job(shape, towards, 'cuda'), reference, 0.85),
        row(`${name}, UCX`, job(shape, towards, 'host'), ucxSends(shape, towards)),
      ];
    }),
  ),
  ...DIRECTIONS.flatMap((towards) => {
    const name = `32 KiB pages to ${towards}`;
    const [reference, busy] = [pinned(KV, towards), 'time the transfers' as const];
    return [
      row(`${name}, peer busy`, job(KV, towards, 'host', { busy }), reference, 0.5),
      row(`${name}, sparse pool`, job(KV, towards, 'host', { sparse: true }), reference),
      row(
        `${name}, sparse pool, peer busy`,
        job(KV, towards, 'host', { sparse: true, busy }),
        reference,
      ),
    ];
  }),
  {
    name: "gpu bus peer's kernel under 32 KiB pages",
    pinning: 'all CPUs',
    unit: 'time',
    job: job(KV, 'host', 'host', { busy: 'time the peer' }),
    against: { name: 'alone', job: job(KV, 'host', 'host', { busy: 'time the peer alone' }) },
    compare: 'time',
  },
  row('128 MiB Buffer to gpu', job(WHOLE, 'gpu', 'buffer'), memcpy, 0.8),
  row('128 MiB Buffer from gpu', job(WHOLE, 'host', 'buffer'), memcpy),
];
