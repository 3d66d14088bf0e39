// For a call, the sender is the caller and the receiver has no part. For the gateway, the receiver is
// the HTTP server and the sender makes the requests.
import { randomFillSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { ServingJob } from '../sides/job.js';
import { secondsEach } from '../sides/timing.js';
import { type Caller, CONNECTIONS } from './caller.js';

const TICKS_PER_SECOND = 100;

/** Only the library under test is loaded. */
async function connect(job: ServingJob): Promise<Caller> {
  if (job.through === 'hawser') return (await import('./hawser.js')).connect(job);
  return (await (job.through === 'grpc' ? import('./grpc.js') : import('./zeromq.js'))).connect(
    job,
  );
}

/** Of all its threads, in the kernel too. */
function cpuSeconds(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/**
 * V8 makes no full collections for a request's chunks until it has made its first. Every real server
 * has, but of these small ones only some would have, by the size of their libraries.
 */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

/** Gives new words, and their sum. */
function renew(words: Uint32Array, stride: number): number {
  let sum = 0;
  randomFillSync(words);
  for (let i = 0; i < words.length; i += stride) sum = (sum + words[i]!) >>> 0;
  return sum;
}

async function timeCalls(job: ServingJob): Promise<number> {
  const caller = await connect(job);
  let expected = renew(caller.words, job.stride);
  return secondsEach(
    async (count) => {
      for (let i = 0; i < count; i++) {
        caller.words[0]!++;
        expected = (expected + 1) >>> 0;
        if ((await caller.call()) !== expected) throw new Error('A wrong answer.');
      }
    },
    () => (expected = renew(caller.words, job.stride)),
  );
}

async function timeGateway(job: ServingJob, port: string): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const ask = async (body?: Uint8Array): Promise<number> => {
    const sent = request({ host: '127.0.0.1', port, agent, method: body ? 'POST' : 'GET' }).end(
      body,
    );
    return Number(await text((await once(sent, 'response'))[0] as IncomingMessage));
  };
  const clients = Array.from({ length: CONNECTIONS }, () => {
    const words = new Uint32Array(job.bytes / 4);
    return { words, expected: renew(words, job.stride) };
  });
  let [cpuBefore, requests] = [0, 0];
  const seconds = await secondsEach(
    async (count) => {
      let left = (requests = count);
      const running = clients.map(async (client) => {
        while (left-- > 0) {
          client.words[0]!++;
          client.expected = (client.expected + 1) >>> 0;
          const sum = await ask(new Uint8Array(client.words.buffer));
          if (sum !== client.expected) throw new Error('A wrong answer.');
        }
      });
      await Promise.all(running);
    },
    async () => (cpuBefore = await ask()),
  );
  return job.measure === 'gateway' ? seconds : ((await ask()) - cpuBefore) / requests;
}

export async function receive(job: ServingJob, announce: (port: string) => void): Promise<void> {
  if (job.measure === 'call') {
    announce('');
    return;
  }
  const caller = await connect(job);
  collectGarbage();
  const server = createServer((body, response) => {
    if (body.method === 'POST') void caller.forward(body).then((sum) => response.end(String(sum)));
    else response.end(String(cpuSeconds(process.pid) + cpuSeconds(caller.worker.pid)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  announce(String((server.address() as AddressInfo).port));
}

export function send(job: ServingJob, port: string): Promise<number> {
  return job.measure === 'call' ? timeCalls(job) : timeGateway(job, port);
}
