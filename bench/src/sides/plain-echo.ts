// An echo as a new user would write it: no tags, no options, and one loop.
import { randomBytes } from 'node:crypto';
import { type Context, open, type Peer } from 'hawser';
import type { PlainEchoJob } from './job.js';
import { Sender } from './sender.js';

const PART = 1000;

/** Two processes on one host choose shared memory by themselves. */
const openFor = ({ transport }: PlainEchoJob): Promise<Context> =>
  transport === 'shm' ? open() : open({ transports: transport });

export async function receive(
  job: PlainEchoJob,
  announce: (address: string) => void,
): Promise<never> {
  const context = await openFor(job);
  announce(context.address);
  const peer = await context.accept();
  for (;;) await peer.send((await peer.receive()).data);
}

/** Gives the last echo. */
async function makeTrips(peer: Peer, message: Buffer, count: number): Promise<Buffer | undefined> {
  let echo: Buffer | undefined;
  for (let i = 0; i < count; i++) {
    await peer.send(message);
    echo = (await peer.receive()).data;
  }
  return echo;
}

/** Gives half a round trip. */
export async function send(job: PlainEchoJob, address: string): Promise<number> {
  const context = await openFor(job);
  const peer = await context.connect(address);
  const message = randomBytes(8);
  // In parts, so that the loop's function has returned before V8 compiles it.
  for (let left = job.untimedTrips; left > 0; left -= PART) await makeTrips(peer, message, PART);
  const start = performance.now();
  const echo = await makeTrips(peer, message, job.trips);
  const seconds = (performance.now() - start) / 1000;
  if (!echo?.equals(message)) throw new Error('The echo is not the message.');
  new Sender(context, peer, job.transport).checkTransport('send');
  return seconds / job.trips / 2;
}
