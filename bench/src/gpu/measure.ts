import { setTimeout } from 'node:timers/promises';
import type { Region } from 'hawser';
import { type Extent, randomize, scattered, whole } from '../sides/contents.js';
import type { Sender } from '../sides/sender.js';
import { secondsEach } from '../sides/timing.js';
import type { BurstJob, BusJob, LayersJob } from './jobs.js';

/** From here on, a transfer takes so long that V8's compiler has no part in its time. */
const LONG_BYTES = 128 << 20;
const BRIEFLY = { warmUpMs: 300, timedMs: 500 };
const PEER_ALONE_MS = 500;

const pagesOf = (from: Extent, to: Extent) => ({
  pageBytes: from.pageBytes,
  from: Uint32Array.from(from.pages),
  to: Uint32Array.from(to.pages),
});

const repeating = (step: () => unknown) => async (count: number) => {
  for (let i = 0; i < count; i++) await step();
};

export async function timeBus(sender: Sender, job: BusJob): Promise<number> {
  const { pages, pageBytes, poolBytes, busy } = job;
  if (job.memcpy) {
    const [target, source] = [Buffer.alloc(poolBytes, 1), Buffer.alloc(poolBytes, 2)];
    return secondsEach(
      repeating(() => target.set(source)),
      () => undefined,
      BRIEFLY,
    );
  }
  const pick = () => (pages === 1 ? whole(pageBytes) : scattered(pages, pageBytes, poolBytes));
  const [near, far] = [pick(), pick()];
  const local =
    job.local === 'buffer'
      ? Buffer.alloc(poolBytes, 1)
      : sender.context.allocate(poolBytes, { memory: job.local });
  const key = await sender.ask('allocate', poolBytes, job.local === 'cuda' ? 'host' : 'cuda');
  const remote = await sender.peer.attach(key);
  if (!job.sparse && job.local === 'host') (local as Region).bytes.fill(1);
  if (!job.sparse && job.local === 'cuda') await sender.ask('fill');

  const put = job.operation === 'put';
  const layout = put ? pagesOf(near, far) : pagesOf(far, near);
  const transfer =
    pages === 1
      ? () => remote[job.operation](local)
      : () => remote[put ? 'putPages' : 'getPages'](local, layout);
  const stagedBytes = () => sender.context.stats().transports['cuda-ipc']!.counters.stagedBytes;
  let stagedBefore: number | undefined;
  if (busy) await sender.ask('startKernels');
  let seconds = await secondsEach(
    repeating(transfer),
    async () => {
      await (put ? randomize(local, near) : sender.ask('randomize', far));
      if (busy) await sender.ask('secondsEachKernel');
      stagedBefore = stagedBytes();
    },
    pages * pageBytes >= LONG_BYTES ? BRIEFLY : undefined,
  );
  if (job.local !== 'buffer' && stagedBytes() !== stagedBefore) throw new Error('It was staged.');
  if (busy === 'time the peer alone') {
    await sender.ask('secondsEachKernel');
    await setTimeout(PEER_ALONE_MS);
  }
  if (busy && busy !== 'time the transfers') seconds = await sender.ask('secondsEachKernel');
  if (busy) await sender.ask('stopKernels');
  await sender.verify(local, near, far);
  return seconds;
}

export async function timeLayers(sender: Sender, job: LayersJob): Promise<number> {
  const { pages, pageBytes, poolBytes } = job;
  const [from, to] = [
    scattered(pages, pageBytes, poolBytes),
    scattered(pages, pageBytes, poolBytes),
  ];
  const layout = pagesOf(from, to);
  const sources = Array.from({ length: job.layers }, () => sender.source('region', poolBytes));
  const remotes = await Promise.all(
    (await sender.ask('allocateLayers', job.layers, poolBytes)).map((key) =>
      sender.peer.attach(key),
    ),
  );
  const seconds = await secondsEach(
    repeating(() => {
      for (let i = 0; i < remotes.length; i++) void remotes[i]!.putPages(sources[i]!, layout);
      return sender.peer.flush();
    }),
    () => Promise.all(sources.map((source) => randomize(source, from))),
  );
  for (const [layer, source] of sources.entries()) {
    await sender.ask('chooseLayer', layer);
    await sender.verify(source, from, to);
  }
  sender.checkTransport('put');
  return seconds;
}

export async function timeBurst(sender: Sender, { bytes, puts }: BurstJob): Promise<number> {
  const source = sender.source('region', bytes);
  const remote = await sender.target(bytes);
  const seconds = await secondsEach(
    repeating(() => {
      for (let i = 0; i < puts; i++) void remote.put(source);
      return sender.peer.flush();
    }),
    () => randomize(source, whole(bytes)),
    BRIEFLY,
  );
  await sender.verify(source, whole(bytes));
  sender.checkTransport('put');
  return seconds / puts;
}
