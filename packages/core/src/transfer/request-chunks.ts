// Node's HTTP server makes a new buffer for each 64 KiB of a body. Left to the collector, they bring a
// full collection every few dozen MiB, which costs more than all the copying. So `readFrom` frees each
// one that it has copied, if nothing else can have seen it.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** Freeing a shorter one costs more than it saves. */
const MIN_BYTES = 16 << 10;

let closedPort: MessagePort | undefined;

/** Whether the chunks that `listener` gets from now on come from Node's parser, and go nowhere else. */
export function readsAlone(source: Readable, listener: unknown): boolean {
  const { socket, method } = source as Partial<IncomingMessage>;
  const parser = (socket as { parser?: { incoming?: unknown } } | null | undefined)?.parser;
  if (parser?.incoming !== source || typeof method !== 'string') return false;
  const listeners = source.rawListeners('data');
  // A tracing library that records bodies replaces one of these, or wraps the listener.
  const patched = Object.hasOwn(source, 'emit') || Object.hasOwn(source, 'push');
  return !patched && listeners.length === 1 && listeners[0] === listener;
}

/** What is transferred to a closed port is freed at once. */
export function freeChunk({ buffer, length }: Uint8Array): void {
  if (length < MIN_BYTES || length !== buffer.byteLength) return;
  if (closedPort === undefined) (closedPort = new MessageChannel().port1).close();
  try {
    closedPort.postMessage(undefined, [buffer as ArrayBuffer]);
  } catch {
    // It cannot be transferred, so the collector frees it.
  }
}
