// An echo as a new user would write it: no tags, no options, and no warm-up before the clock starts.
import { randomBytes } from 'node:crypto';
import { type Context, open } from 'hawser';
import type { PlainEchoJob } from './job.js';
import { Sender } from './sender.js';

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

/** Half a round trip, over all trips from the first on. */
export async function send(job: PlainEchoJob, address: string): Promise<number> {
  const context = await openFor(job);
  const peer = await context.connect(address);
  const message = randomBytes(8);
  let echo: Buffer | undefined;
  const start = performance.now();
  for (let i = 0; i < job.trips; i++) {
    await peer.send(message);
    echo = (await peer.receive()).data;
  }
  const seconds = (performance.now() - start) / 1000;
  if (!echo?.equals(message)) throw new Error('The echo is not the message.');
  new Sender(context, peer, job.transport).checkTransport('send');
  return seconds / job.trips / 2;
}
