// The kernel sends no keepalive while data is unacknowledged, and retransmits for a quarter of an
// hour. So beside each control link is a connection that never carries anything, and is always probed.
import type net from 'node:net';

type End = 'control' | 'watch';

interface Caller {
  readonly end: End;
  readonly socket: net.Socket;
  readonly settle: (other: net.Socket | undefined) => void;
}

/** A listener's callers that wait for the other connection with their ticket. */
export class Pairing {
  private readonly waiting = new Map<string, Caller>();

  /** Resolves with the other connection, or with nothing if that will never come. */
  meet(end: End, ticket: string, socket: net.Socket): Promise<net.Socket | undefined> {
    const other = this.waiting.get(ticket);
    if (socket.destroyed || other?.end === end || other?.socket.destroyed) {
      return Promise.resolve(undefined);
    }
    if (other !== undefined) {
      other.settle(socket);
      return Promise.resolve(other.socket);
    }
    return new Promise((resolve) => {
      const leave = (): void => settle(undefined);
      const settle: Caller['settle'] = (partner) => {
        socket.off('close', leave);
        this.waiting.delete(ticket);
        resolve(partner);
      };
      socket.on('close', leave);
      this.waiting.set(ticket, { end, socket, settle });
    });
  }
}
