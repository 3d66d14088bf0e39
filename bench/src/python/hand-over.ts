import { randomFillSync } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { open } from 'hawser';
import type { PythonJob } from '../sides/job.js';
import { secondsEach } from '../sides/timing.js';
import { startWorker } from './worker.js';

interface Channel {
  readonly words: Uint32Array;
  /** Hands the words over, and gives the answer. */
  ask(): Promise<Buffer>;
}

const ownWords = ({ bytes }: PythonJob): Uint32Array => new Uint32Array(new ArrayBuffer(bytes));

const LOOPBACK = { host: '127.0.0.1', port: 0 };

async function throughHawser(job: PythonJob, path: string): Promise<Channel> {
  const context = await open(job.tcp ? { transports: 'tcp' } : {});
  startWorker(job, (await context.listen(job.tcp ? LOOPBACK : { path })).address);
  const peer = await context.accept();
  const region = context.allocate(job.bytes);
  const words = job.source === 'region' ? region.view(Uint32Array) : ownWords(job);
  await peer.send(Buffer.from(region.export({ access: 'read' })));
  return {
    words,
    async ask() {
      if (job.source === 'buffer' && job.taken !== 'message') await region.write(words);
      await peer.send(job.taken === 'message' ? words : Buffer.of(1));
      return (await peer.receive()).data;
    },
  };
}

async function throughSocket(job: PythonJob, path: string): Promise<Channel> {
  const server = createServer({ noDelay: true });
  await once(server.listen(job.tcp ? LOOPBACK : { path }), 'listening');
  startWorker(job, job.tcp ? String((server.address() as AddressInfo).port) : path);
  const [socket] = (await once(server, 'connection')) as [Socket];
  const words = ownWords(job);
  return {
    words,
    async ask() {
      socket.write(new Uint8Array(words.buffer));
      return (await once(socket, 'data'))[0] as Buffer;
    },
  };
}

/** From an array in Node to its answer from Python. The array changes each time. */
export async function timeHandOver(job: PythonJob): Promise<number> {
  const connect = job.through === 'socket' ? throughSocket : throughHawser;
  const channel = await connect(job, resolve('python.sock'));
  const { words } = channel;
  let expected = 0;
  const renew = (): void => {
    randomFillSync(words);
    expected = 0;
    for (let i = 0; i < words.length; i += job.stride) expected = (expected + words[i]!) >>> 0;
  };
  renew();
  return secondsEach(async (count) => {
    for (let i = 0; i < count; i++) {
      words[words.length - job.stride]!++;
      expected = (expected + 1) >>> 0;
      if ((await channel.ask()).readUInt32LE() !== expected) throw new Error('A wrong answer.');
    }
  }, renew);
}
