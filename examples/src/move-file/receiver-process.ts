import { fork } from 'node:child_process';
import type { Invitation } from './protocol.js';

export interface ReceiverProcess {
  readonly invitation: Promise<{ address: string; key: string }>;
  /** What the receiver said had gone wrong, if it did. */
  readonly complaint: string | undefined;
  stop(): Promise<void>;
}

export function startReceiver(size: number, memory: string): ReceiverProcess {
  const child = fork(new URL('receiver.js', import.meta.url), [String(size), memory]);
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  let complaint: string | undefined;
  return {
    invitation: new Promise((resolve, reject) => {
      child.on('message', (message: Invitation) => {
        if ('error' in message) complaint = `The receiver failed: ${message.error}`;
        else resolve(message);
      });
      child.on('error', reject);
      child.on('close', () => reject(new Error('The receiver ended before it was ready.')));
    }),
    get complaint() {
      return complaint;
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
