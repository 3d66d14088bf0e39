import type net from 'node:net';
import { toHawserError } from '@hawser/core/provider';
import { encodePreamble, findMismatch, type Preamble, PREAMBLE_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { destroyOnAbort, ignore, readExactly, tune, until } from './sockets.js';
import { secureDialled } from './tls.js';

export interface Place {
  readonly host: string;
  readonly port: number;
}

export function describe({ host, port }: Place): string {
  // `net.isIPv6` takes 4 ms to compile its pattern, in every process.
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/**
 * Connects `socket`, trades preambles and starts TLS. Gives the socket to use from then on.
 *
 * A watch connection gets no answer, and so no TLS: once a Linux host has answered, it delays its
 * acknowledgements, and nothing probes a connection that waits for one.
 */
export async function dial(
  socket: net.Socket,
  place: Place,
  purpose: Preamble['purpose'],
  settings: TcpSettings,
  signal: AbortSignal,
): Promise<net.Socket> {
  const { tlsKey } = settings;
  const tls = tlsKey !== undefined;
  const withdraw = destroyOnAbort(socket.on('error', ignore), signal);
  try {
    signal.throwIfAborted();
    await until(socket.connect(place), 'connect');
    tune(socket, settings);
    socket.write(encodePreamble({ purpose, tls }));
    if (purpose === 'watch') return socket;
    const mismatch = findMismatch(await readExactly(socket, PREAMBLE_BYTES), tls, describe(place));
    if (mismatch) throw mismatch;
    return tls ? await secureDialled(socket, tlsKey, describe(place)) : socket;
  } catch (error) {
    socket.destroy();
    const doing = `connect to ${describe(place)}`;
    if (signal.aborted) throw toHawserError(signal.reason, 'HAWSER_ABORTED', doing);
    // A name with several addresses fails with an aggregate that has no message.
    const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
    throw toHawserError(first, 'HAWSER_UNREACHABLE', doing);
  } finally {
    withdraw();
  }
}
