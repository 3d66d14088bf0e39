import { type Context, open } from 'hawser';
import { STAND_IN } from '../fabric/pingpong.js';
import { heapBytesEach } from './heap.js';
import type { HawserJob } from './job.js';
import { timeMessageRate, timePingPong } from './messages.js';
import { timePages, timePuts } from './puts.js';
import { serve } from './receiver.js';
import { Sender } from './sender.js';
import { longestStall } from './stall.js';

function openFor({ transport }: HawserJob): Promise<Context> {
  if (transport === 'efa') return open({ transports: transport, settings: { efa: STAND_IN } });
  return open({ transports: transport === 'cuda-ipc' ? 'shm,cuda-ipc' : transport });
}

function measure(sender: Sender, job: HawserJob): Promise<number> {
  switch (job.work) {
    case 'put':
      return timePuts(sender, job);
    case 'pages':
      return timePages(sender, job);
    case 'ping-pong':
      return timePingPong(sender);
    case 'message-rate':
      return timeMessageRate(sender);
    case 'stall':
      return longestStall(sender, job);
    case 'heap':
      return heapBytesEach(sender, job);
  }
}

export async function receive(job: HawserJob, announce: (address: string) => void): Promise<never> {
  const context = await openFor(job);
  announce(context.address);
  return serve(context);
}

export async function send(job: HawserJob, address: string): Promise<number> {
  const context = await openFor(job);
  const sender = new Sender(context, await context.connect(address), job.transport);
  const figure = await measure(sender, job);
  sender.checkTransport(job.work === 'ping-pong' || job.work === 'message-rate' ? 'send' : 'put');
  return figure;
}
