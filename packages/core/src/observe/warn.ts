import type { ErrorCode } from '../errors.js';

export function warn(code: ErrorCode, message: string): void {
  process.emitWarning(message, { type: 'HawserWarning', code });
}
