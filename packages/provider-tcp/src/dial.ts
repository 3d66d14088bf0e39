import type net from 'node:net';
import { HawserError, toHawserError } from '@hawser/core/provider';
import { encodePreamble, findMismatch, type Preamble, PREAMBLE_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { destroyOnAbort, ignore, readExactly, tune, until } from './sockets.js';
import { secureDialled } from './tls.js';

export interface Place {
  readonly host: string;
  readonly port: number;
  /** The TLS key to dial it with, if TLS is on. */
  readonly key?: string;
}

export function describe({ host, port }: Place): string {
  // `net.isIPv6` takes 4 ms to compile its pattern, in every process.
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** A kernel answers however busy its process is, so silence here means that packets are dropped. */
async function reach(socket: net.Socket, { host, port }: Place, limit: number): Promise<void> {
  const expire = (): void =>
    void socket.destroy(new Error(`no answer came within ${limit} ms, as behind a firewall`));
  // After a long computation, the answer may be waiting to be read.
  const timer = setTimeout(() => setImmediate(() => socket.connecting && expire()), limit).unref();
  await until(socket.connect({ host, port }), 'connect').finally(() => clearTimeout(timer));
  if (socket.localPort !== port || socket.localAddress !== socket.remoteAddress) return;
  // The kernel gave this socket the very port that it dialled. A reset frees that for its listener.
  socket.resetAndDestroy();
  throw new Error('nothing listens there');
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
  const { key } = place;
  const tls = settings.keys !== undefined;
  const withdraw = destroyOnAbort(socket.on('error', ignore), signal);
  try {
    signal.throwIfAborted();
    await reach(socket, place, settings.handshakeTimeout);
    tune(socket, settings);
    socket.write(encodePreamble({ purpose, tls }));
    if (purpose === 'watch') return socket;
    const mismatch = findMismatch(await readExactly(socket, PREAMBLE_BYTES), tls, describe(place));
    if (mismatch) throw mismatch;
    return tls ? await secureDialled(socket, key!, describe(place)) : socket;
  } catch (error) {
    socket.destroy();
    const doing = `connect to ${describe(place)}${tls ? ' under TLS' : ''}`;
    if (signal.aborted) throw toHawserError(signal.reason, 'HAWSER_ABORTED', doing);
    // A name with several addresses fails with an aggregate that has no message.
    const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
    if ((first as NodeJS.ErrnoException).code === 'EADDRNOTAVAIL') {
      const message = `Could not ${doing}: this host has no free port, or no address of that family. Close connections, or widen 'net.ipv4.ip_local_port_range'.`;
      throw new HawserError('HAWSER_UNREACHABLE', message, { cause: first });
    }
    throw toHawserError(first, 'HAWSER_UNREACHABLE', doing);
  } finally {
    withdraw();
  }
}

/** Dials with the first TLS key, if there are any, and then with the second if that is refused. */
export async function withEitherKey(
  keys: readonly string[] | undefined,
  call: (key: string | undefined) => Promise<net.Socket>,
): Promise<{ socket: net.Socket; key: string | undefined }> {
  const [key, second] = keys ?? [];
  try {
    return { socket: await call(key), key };
  } catch (error) {
    if (second === undefined || (error as HawserError).code !== 'HAWSER_ACCESS_DENIED') throw error;
    return { socket: await call(second), key: second };
  }
}
