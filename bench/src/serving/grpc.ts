import { promisify } from 'node:util';
import { Client, credentials } from '@grpc/grpc-js';
import type { ServingJob } from '../sides/job.js';
import { type Caller, callerOf, SOCKET, startWorker } from './caller.js';

const same = (bytes: Buffer): Buffer => bytes;

/** Bare bytes go each way, so it pays nothing for protocol buffers. */
export async function connect(job: ServingJob): Promise<Caller> {
  const worker = startWorker(job);
  const client = new Client(`unix:${SOCKET}`, credentials.createInsecure(), {
    'grpc.enable_channelz': 0,
    'grpc.enable_retries': 0,
    'grpc.initial_reconnect_backoff_ms': 100,
    'grpc-node.max_session_memory': 1024,
  });
  await promisify(client.waitForReady.bind(client))(Infinity);
  const send = (bytes: Buffer): Promise<number> =>
    new Promise((resolve, reject) => {
      client.makeUnaryRequest('/Worker/Sum', same, same, bytes, (error, answer) =>
        error ? reject(error) : resolve(answer!.readUInt32LE()),
      );
    });
  return { worker, ...callerOf(job, send) };
}
