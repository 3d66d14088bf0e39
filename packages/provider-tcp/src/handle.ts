// What this package takes from the private side of Node's sockets. Each use has a slower way round.
import { writeSync, writevSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { isNode } from '@hawser/native';

interface Inside {
  _handle?: { readonly useUserBuffer?: unknown; readonly fd?: unknown } | null;
}

/** Under TLS the handle's bytes are not the socket's, so there is none to use. */
function handleOf(socket: Writable): Inside['_handle'] {
  return !isNode || 'encrypted' in socket ? undefined : (socket as Inside)._handle;
}

/** Removes a handle that a new socket can read with `onread`, if the socket has one. */
export function takeHandle(socket: Writable): unknown {
  const handle = handleOf(socket);
  if (typeof handle?.useUserBuffer !== 'function') return undefined;
  (socket as Inside)._handle = null;
  return handle;
}

/** Never keep it: once the socket is destroyed, the number may be another's. */
export function descriptorOf(socket: Writable): number | undefined {
  const descriptor = handleOf(socket)?.fd;
  return typeof descriptor === 'number' && descriptor >= 0 ? descriptor : undefined;
}

/**
 * Node reports a reset as the stream's end if it comes with data. An empty write tells the two apart,
 * unless our own direction has ended. This gives the error of a socket that was reset.
 */
export function resetOf(socket: Writable): Error | undefined {
  const descriptor = isNode ? (socket as Inside)._handle?.fd : undefined;
  if (typeof descriptor !== 'number' || descriptor < 0 || socket.writableEnded) return undefined;
  try {
    writeSync(descriptor, new Uint8Array(1), 0, 0);
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? undefined : (error as Error);
  }
}

/** Writes past the stream, if nothing waits there. Gives how many bytes the kernel took. */
export function writeNow(socket: Writable, bytes: Uint8Array, length: number): number {
  return pastStream(socket, (descriptor) => writeSync(descriptor, bytes, 0, length));
}

/** The same for several parts. */
export function writeAllNow(socket: Writable, parts: readonly Uint8Array[]): number {
  return socket.writable ? pastStream(socket, (descriptor) => writevSync(descriptor, parts)) : 0;
}

function pastStream(socket: Writable, write: (descriptor: number) => number): number {
  const descriptor = descriptorOf(socket);
  if (descriptor === undefined || socket.writableLength > 0) return 0;
  try {
    return write(descriptor);
  } catch (error) {
    // The kernel gives a failure's cause only once. Waiting for room is the stream's job.
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') socket.destroy(error as Error);
    return 0;
  }
}
