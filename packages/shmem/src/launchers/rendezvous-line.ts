import { HawserError, type Peer } from '@hawser/core';
import { ignore } from '../errors.js';

/** What PE 0 and each other PE of a job without MPI tell each other. */
export type Word =
  | { readonly say: 'join'; readonly rank: number; readonly size: number; readonly value: string }
  | { readonly say: 'fence' }
  | { readonly say: 'go'; readonly values?: readonly string[] }
  | { readonly say: 'abort'; readonly status: number; readonly message: string };

export function encode(word: Word): Buffer {
  return Buffer.from(JSON.stringify(word));
}

/** Whoever reads the connection finds out if it fails. */
export function tell(peer: Peer, word: Word): void {
  peer.send(encode(word)).catch(ignore);
}

/** Hands on each word, and gives the reason once no more can come. */
export async function hear(peer: Peer, take: (word: Word) => void): Promise<Error> {
  try {
    for (;;) take(JSON.parse((await peer.receive()).data.toString()) as Word);
  } catch (error) {
    peer.close().catch(ignore);
    return error as Error;
  }
}

/** One fence at a time. It rejects from the first failure on. */
export class Gate {
  private failure: HawserError | undefined;
  private waiter: { resolve(): void; reject(error: Error): void } | undefined;

  wait(): Promise<void> {
    if (this.failure !== undefined) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => (this.waiter = { resolve, reject }));
  }

  open(): void {
    this.waiter?.resolve();
  }

  fail(message: string): void {
    this.failure ??= new HawserError('HAWSER_PEER_LOST', message);
    this.waiter?.reject(this.failure);
  }
}
