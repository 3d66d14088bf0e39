import { setTimeout } from 'node:timers/promises';
import type { Data, Peer, Region, RemoteRegion } from 'hawser';
import { randomize, scattered, whole } from './contents.js';
import type { PagesJob, PutJob } from './job.js';
import type { Sender } from './sender.js';
import { secondsEach } from './timing.js';

const OWNER_ALONE_MS = 1000;
const BURST = 1500;

function putAndDrop(remote: RemoteRegion, source: Data, count: number): void {
  for (let i = 0; i < count; i++) void remote.put(source);
}

async function putMany(
  peer: Peer,
  remote: RemoteRegion,
  source: Data,
  pace: PutJob['pace'],
  count: number,
): Promise<void> {
  if (pace === 'dropped') {
    putAndDrop(remote, source, count);
  } else if (pace === 'bursts') {
    for (let left = count; left > 0; left -= BURST) {
      putAndDrop(remote, source, Math.min(left, BURST));
      await peer.flush();
    }
  } else if (pace === 'flushed') {
    for (let i = 0; i < count; i++) {
      await remote.put(source);
      await peer.flush();
    }
  } else {
    let left = count;
    const lane = async (): Promise<void> => {
      while (left-- > 0) await remote.put(source);
    };
    await Promise.all(Array.from({ length: pace === 'awaited' ? 1 : pace }, lane));
  }
  await peer.flush();
}

/** V8 makes `set` between two byte arrays one call of memmove. */
async function plainCopies(remote: RemoteRegion, source: Region | Buffer) {
  const from = source instanceof Uint8Array ? source : source.bytes;
  const to = (await remote.map()).bytes;
  // The run is refused unless the transport has carried a put.
  await remote.put(source);
  return (count: number): Promise<void> => {
    for (let i = 0; i < count; i++) to.set(from);
    return Promise.resolve();
  };
}

export async function timePuts(sender: Sender, job: PutJob): Promise<number> {
  const extent = whole(job.bytes);
  const source = sender.source(job.source, job.bytes);
  const remote = await sender.target(job.bytes);
  await randomize(source, extent);
  const seconds = await secondsEach(
    job.memcpy
      ? await plainCopies(remote, source)
      : (count) => putMany(sender.peer, remote, source, job.pace, count),
    () => randomize(source, extent),
  );
  await sender.verify(source, extent);
  return seconds;
}

/** Each call runs to completion before the next, with pages scattered on both sides. */
export async function timePages(sender: Sender, job: PagesJob): Promise<number> {
  const { pages, pageBytes, poolBytes } = job;
  const from = scattered(pages, pageBytes, poolBytes);
  const to = scattered(pages, pageBytes, poolBytes);
  const layout = { pageBytes, from: Uint32Array.from(from.pages), to: Uint32Array.from(to.pages) };
  const source = sender.source('region', poolBytes);
  const remote = await sender.target(poolBytes);
  const parts = job.separately
    ? from.pages.map((page) => (source as Region).subregion(page * pageBytes, pageBytes))
    : undefined;
  await randomize(source, from);
  if (job.busy) await sender.ask('startKernels');
  const renew = async (): Promise<void> => {
    // Beside those kernels, each page's write would wait milliseconds for the GPU.
    if (job.busy) await sender.ask('stopKernels');
    await randomize(source, from);
    if (job.busy) await sender.ask('startKernels');
  };
  let seconds = await secondsEach(async (count) => {
    for (let i = 0; i < count; i++) {
      if (parts) parts.forEach((part, page) => void remote.put(part, to.pages[page]! * pageBytes));
      else await remote.putPages(source, layout);
      await sender.peer.flush();
    }
  }, renew);
  if (job.busy === 'time the owner alone') {
    await sender.ask('secondsEachKernel');
    await setTimeout(OWNER_ALONE_MS);
  }
  if (job.busy && job.busy !== 'time the puts') seconds = await sender.ask('secondsEachKernel');
  if (job.busy) await sender.ask('stopKernels');
  await sender.verify(source, from, to);
  return seconds;
}
