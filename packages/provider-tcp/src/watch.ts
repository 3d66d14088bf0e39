// The kernel sends no keepalive while data is unacknowledged, and retransmits for a quarter of an
// hour. So beside each control link is a connection that never carries anything, and is always probed.
import { randomBytes } from 'node:crypto';
import net from 'node:net';
import { dial, type Place } from './dial.js';
import { PROOF_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';

/** Makes the two end together. */
export function watchOver(control: net.Socket, watch: net.Socket): void {
  control.on('close', () => watch.destroy());
  // An end or a reset comes from a live host, and can overtake what the control link still brings.
  watch.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ECONNRESET' && error.code !== 'EPIPE') control.destroy(error);
  });
  watch.resume().unref();
}

/** Both connections start with the same random ticket, by which the listener pairs them. */
export async function dialWatch(
  control: net.Socket,
  place: Place,
  settings: TcpSettings,
  signal: AbortSignal,
): Promise<void> {
  const ticket = randomBytes(PROOF_BYTES);
  control.write(ticket);
  try {
    const watch = new net.Socket({ allowHalfOpen: true });
    (await dial(watch, place, 'watch', settings, signal)).write(ticket);
    if (control.destroyed) watch.destroy();
    watchOver(control, watch);
  } catch (error) {
    control.destroy();
    throw error;
  }
}

type End = 'control' | 'watch';

interface Caller {
  readonly end: End;
  readonly socket: net.Socket;
  readonly settle: (paired: boolean) => void;
}

/** A listener's callers that wait for the other connection with their ticket. */
export class Pairing {
  private readonly waiting = new Map<string, Caller>();

  /** Resolves with true once the control link is watched, or with false if it never will be. */
  meet(end: End, ticket: string, socket: net.Socket): Promise<boolean> {
    const other = this.waiting.get(ticket);
    if (socket.destroyed || other?.end === end || other?.socket.destroyed) {
      return Promise.resolve(false);
    }
    if (other !== undefined) {
      if (end === 'control') watchOver(socket, other.socket);
      else watchOver(other.socket, socket);
      other.settle(true);
      return Promise.resolve(true);
    }
    return new Promise((resolve) => {
      const leave = (): void => settle(false);
      const settle = (paired: boolean): void => {
        socket.off('close', leave);
        this.waiting.delete(ticket);
        resolve(paired);
      };
      socket.on('close', leave);
      this.waiting.set(ticket, { end, socket, settle });
    });
  }
}
