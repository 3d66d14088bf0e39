import { markAsUntransferable } from 'node:worker_threads';

let implemented = true;

/** Has `postMessage` refuse to move this buffer. Bun 1.3 cannot, and there this does nothing. */
export function forbidTransfer(buffer: ArrayBufferLike): void {
  try {
    if (implemented) markAsUntransferable(buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_NOT_IMPLEMENTED') throw error;
    implemented = false;
  }
}
