import { markAsUntransferable } from 'node:worker_threads';

/** Has `postMessage` refuse to move this buffer. Call it only if `canForbidTransfer`. */
export const forbidTransfer: (buffer: ArrayBufferLike) => void = markAsUntransferable;

function tryToForbid(): boolean {
  try {
    forbidTransfer(new ArrayBuffer(1));
    return true;
  } catch {
    return false;
  }
}

/** False on Bun 1.3. */
export const canForbidTransfer = tryToForbid();
