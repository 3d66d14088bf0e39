import type net from 'node:net';
import type { History } from './bond/history.js';
import type { Buffers } from './buffers.js';
import { FrameWriter } from './frame-writer.js';
import type { Inlet, Runtime } from './inlet.js';

/**
 * After a write, the loop stays awake for a microsecond for each KiB. Otherwise a sender of large
 * packets falls asleep between them, waiting for room or for an answer.
 */
const BYTES_PER_AWAKE_MICROSECOND = 1024;

/** What a context's endpoints share. */
export interface Shared extends Runtime {
  readonly buffers: Buffers;
}

/** Gives a writer whose answers are awaited on `inlet`. `resume` is told of room after a refusal. */
export function writerFor(
  socket: net.Socket,
  inlet: Inlet,
  { buffers, progress }: Shared,
  resume: () => void,
  history?: History,
): FrameWriter {
  const wrote = (byteLength: number): void => {
    progress.stir((byteLength / BYTES_PER_AWAKE_MICROSECOND) | 0);
    inlet.expect();
  };
  return new FrameWriter(socket, buffers, { wrote, resume }, history);
}
