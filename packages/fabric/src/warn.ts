import type { ErrorCode } from '@hawser/core/provider';

const given = new Set<string>();

/** Gives each message once in a process. */
export function warnOnce(code: ErrorCode, message: string): void {
  if (given.has(message)) return;
  given.add(message);
  process.emitWarning(message, { type: 'HawserWarning', code });
}
