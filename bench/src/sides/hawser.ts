import { type Context, open } from 'hawser';
import { STAND_IN } from '../fabric/pingpong.js';
import type { GpuJob } from '../gpu/jobs.js';
import { timeBurst, timeBus, timeLayers } from '../gpu/measure.js';
import { timeGets } from './gets.js';
import { heapBytesEach } from './heap.js';
import { timeAmongIdlePeers } from './idle-peers.js';
import type { HawserJob } from './job.js';
import { timeBulk, timeHandlerPingPong, timeMessageRate, timePingPong } from './messages.js';
import { timePages, timePuts } from './puts.js';
import { serve } from './receiver.js';
import { Sender } from './sender.js';
import { longestStall } from './stall.js';

function openFor(job: HawserJob, sending: boolean): Promise<Context> {
  const { transport } = job;
  if (sending && job.work === 'pages' && job.copyEach) {
    return open({ transports: 'shm,cuda-ipc', settings: { 'cuda-ipc': { engine: 'copy' } } });
  }
  if ('links' in job && !sending) {
    return open({ transports: transport, settings: { tcp: { port: 0 } } });
  }
  if (transport === 'efa') return open({ transports: transport, settings: { efa: STAND_IN } });
  return open({ transports: transport === 'cuda-ipc' ? 'shm,cuda-ipc' : transport });
}

function measure(
  sender: Sender,
  job: Exclude<HawserJob, GpuJob>,
  address: string,
): Promise<number> {
  switch (job.work) {
    case 'put':
      return timePuts(sender, job);
    case 'get':
      return timeGets(sender, job);
    case 'pages':
      return timePages(sender, job);
    case 'ping-pong':
      return timePingPong(sender);
    case 'handler-ping-pong':
      return timeHandlerPingPong(sender);
    case 'idle-peers':
      return timeAmongIdlePeers(sender, job, address);
    case 'bulk':
      return timeBulk(sender, job);
    case 'message-rate':
      return timeMessageRate(sender);
    case 'stall':
      return longestStall(sender, job);
    case 'heap':
      return heapBytesEach(sender, job);
  }
}

export async function receive(job: HawserJob, announce: (address: string) => void): Promise<never> {
  const context = await openFor(job, false);
  announce(context.address);
  return serve(context);
}

export async function send(job: HawserJob, address: string): Promise<number> {
  const context = await openFor(job, true);
  const memory = 'memory' in job ? job.memory : undefined;
  const sender = new Sender(context, await context.connect(address), job.transport, memory);
  if (job.work === 'bus') return timeBus(sender, job);
  if (job.work === 'layers') return timeLayers(sender, job);
  if (job.work === 'burst') return timeBurst(sender, job);
  const figure = await measure(sender, job, address);
  const puts = ['put', 'pages', 'stall', 'heap'].includes(job.work);
  sender.checkTransport(job.work === 'get' ? 'get' : puts ? 'put' : 'send');
  return figure;
}
