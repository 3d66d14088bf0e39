import { HawserError, ignore, type Peer } from '@hawser/core';

/** The messages between PE 0 and each other PE of a job without MPI. */
export type Notice =
  | { readonly type: 'join'; readonly rank: number; readonly size: number; readonly value: string }
  | { readonly type: 'fence' }
  | { readonly type: 'go'; readonly values?: readonly string[] }
  | { readonly type: 'abort'; readonly status: number; readonly message: string };

/** Ignores a failure, which the connection's reader sees too. */
export function post(peer: Peer, notice: Notice): void {
  peer.send(JSON.stringify(notice)).catch(ignore);
}

/** Calls `take` with each message. Resolves with the error that ends the connection. */
export async function readNotices(peer: Peer, take: (notice: Notice) => void): Promise<Error> {
  try {
    for (;;) take(JSON.parse((await peer.receive()).data.toString()) as Notice);
  } catch (error) {
    peer.close().catch(ignore);
    return error as Error;
  }
}

/** What a PE waits on at a fence. After a failure, every wait rejects. */
export class FenceWait {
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
