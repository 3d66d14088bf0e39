import type { ErrorCode } from '../errors.js';

/** Emits a `HawserWarning` on the process. */
export function warn(code: ErrorCode, message: string): void {
  process.emitWarning(message, { type: 'HawserWarning', code });
}
