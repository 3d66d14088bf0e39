import type net from 'node:net';
import type { TcpSettings } from './settings.js';

export function ignore(): void {
  // For failures that whoever next uses the socket will find.
}

export function tune(socket: net.Socket, { keepAlive }: TcpSettings): void {
  socket.setNoDelay(true);
  if (keepAlive > 0) socket.setKeepAlive(true, keepAlive * 1000);
}

/** Gives the function that withdraws the arrangement. */
export function destroyOnAbort(socket: net.Socket, signal: AbortSignal): () => void {
  const destroy = (): void => void socket.destroy();
  if (signal.aborted) destroy();
  signal.addEventListener('abort', destroy);
  return () => signal.removeEventListener('abort', destroy);
}

/** Unlike `events.once`, this also gives up when the socket ends. */
export function until(socket: net.Socket, event: string): Promise<true> {
  return watch(socket, event, () => true);
}

/** Leaves whatever follows in the stream. */
export function readExactly(socket: net.Socket, byteLength: number): Promise<Buffer> {
  return watch(socket, 'readable', () => {
    const bytes = socket.read(byteLength) as Buffer | null;
    return bytes?.length === byteLength ? bytes : undefined;
  });
}

function watch<T>(socket: net.Socket, event: string, attempt: () => T | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = (): void => void socket.off(event, check).off('end', fail).off('close', fail);
    const check = (): void => {
      const result = attempt();
      if (result === undefined) return;
      leave();
      resolve(result);
    };
    const fail = (): void => {
      leave();
      reject(socket.errored ?? new Error('the connection was closed'));
    };
    socket.on(event, check).on('end', fail).on('close', fail);
    if (socket.destroyed || socket.readableEnded) fail();
    // Bytes that are already there raise no event.
    else if (socket.readableLength > 0 && event === 'readable') check();
  });
}
