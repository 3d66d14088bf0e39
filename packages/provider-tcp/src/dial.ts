import type net from 'node:net';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { HawserError, toHawserError } from '@hawser/core/provider';
import { encodePreamble, findMismatch, type Preamble, PREAMBLE_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { destroyOnAbort, ignore, readExactly, tune, until } from './sockets.js';
import { secureDialled } from './tls.js';

export interface Place {
  readonly host: string;
  readonly port: number;
  /** The address to dial it from, if the routing table is not to choose. */
  readonly localAddress?: string | undefined;
  /** The TLS key to dial it with, if TLS is on. */
  readonly key?: string;
}

export function describe({ host, port }: Place): string {
  // `net.isIPv6` takes 4 ms to compile its pattern, in every process.
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** What a connection is for. */
export interface Call {
  readonly purpose: Preamble['purpose'];
  /** The first bytes after the preamble, and after the TLS handshake if there is one. */
  readonly opening: Uint8Array;
  /** How many milliseconds the host has to take the call, if not `tcp.handshakeTimeout`. */
  readonly limit?: number | undefined;
}

/** Destroys the socket if the step fails or the signal aborts, and names the cause. */
async function guarded<T>(
  socket: net.Socket,
  place: Place,
  settings: TcpSettings,
  signal: AbortSignal,
  step: () => Promise<T>,
): Promise<T> {
  const withdraw = destroyOnAbort(socket.on('error', ignore), signal);
  try {
    signal.throwIfAborted();
    return await step();
  } catch (error) {
    socket.destroy();
    const doing = `connect to ${describe(place)}${settings.keys ? ' under TLS' : ''}`;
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

/** A kernel answers however busy its process is, so silence here means that packets are dropped. */
export function reach(
  socket: net.Socket,
  place: Place,
  limit: number,
  settings: TcpSettings,
  signal: AbortSignal,
): Promise<void> {
  const { host, port, localAddress } = place;
  const expire = (): void =>
    void socket.destroy(new Error(`no answer came within ${limit} ms, as behind a firewall`));
  return guarded(socket, place, settings, signal, async () => {
    // After a long computation, the answer may be waiting to be read.
    const timer = setTimeout(
      () => setImmediate(() => socket.connecting && expire()),
      limit,
    ).unref();
    await until(socket.connect({ host, port, localAddress }), 'connect').finally(() =>
      clearTimeout(timer),
    );
    if (socket.localPort !== port || socket.localAddress !== socket.remoteAddress) return;
    // The kernel gave this socket the very port that it dialled. A reset frees that for its listener.
    socket.resetAndDestroy();
    throw new Error('nothing listens there');
  });
}

/**
 * Trades preambles on a connected socket, and starts TLS. Gives the socket to use from then on.
 *
 * A watch connection gets no answer, and so no TLS: once a Linux host has answered, it delays its
 * acknowledgements, and nothing probes a connection that waits for one.
 */
export function greet(
  socket: net.Socket,
  place: Place,
  { purpose, opening }: Call,
  settings: TcpSettings,
  signal: AbortSignal,
): Promise<net.Socket> {
  const tls = settings.keys !== undefined;
  const secured = tls && purpose !== 'watch';
  return guarded(socket, place, settings, signal, async () => {
    tune(socket, settings);
    socket.write(Buffer.concat([encodePreamble({ purpose, tls }), ...(secured ? [] : [opening])]));
    if (purpose === 'watch') return socket;
    const mismatch = findMismatch(await readExactly(socket, PREAMBLE_BYTES), tls, describe(place));
    if (mismatch) throw mismatch;
    if (!secured) return socket;
    const inner = await secureDialled(socket, place.key!, describe(place));
    inner.write(opening);
    return inner;
  });
}

export async function dial(
  socket: net.Socket,
  place: Place,
  call: Call,
  settings: TcpSettings,
  signal: AbortSignal,
): Promise<net.Socket> {
  await reach(socket, place, call.limit ?? settings.handshakeTimeout, settings, signal);
  return greet(socket, place, call, settings, signal);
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
