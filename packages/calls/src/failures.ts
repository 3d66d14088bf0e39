// How a call's failure crosses the wire.
import { type ErrorCode, HawserError } from '@hawser/core';
import { show } from './errors.js';
import { decodeBody, encode, Kind } from './wire.js';

const MAX_TEXT_LENGTH = 4096;
/** What can go wrong with one call. Any other code would seem to be about the caller's own peer. */
const CODES = /^HAWSER_(UNSUPPORTED|NO_RESOURCE|OUT_OF_RANGE|STALE_KEY|PROTOCOL|INVALID_ARGUMENT)$/;

function textOf(value: unknown): string {
  return (typeof value === 'string' ? value : show(value)).slice(0, MAX_TEXT_LENGTH);
}

/** A handler's exception is HAWSER_REMOTE even if it is a HawserError, which may be another peer's. */
export function encodeFailure(id: number, error: unknown, fromHandler: boolean): Buffer {
  const { name = 'Error', message = error } = Object(error) as Record<string, unknown>;
  const code = !fromHandler && error instanceof HawserError ? error.code : 'HAWSER_REMOTE';
  return encode(Kind.failure, id, { code, name: textOf(name), message: textOf(message) });
}

export function decodeFailure(method: string, bytes: Buffer): HawserError {
  const body = decodeBody(bytes);
  const [code, name, message] = [textOf(body.code), textOf(body.name), textOf(body.message)];
  if (CODES.test(code)) {
    return new HawserError(code as ErrorCode, `The peer refused ${show(method)}: ${message}`);
  }
  const cause = Object.assign(new Error(message), { name });
  return new HawserError(
    'HAWSER_REMOTE',
    `${show(method)} failed in the peer: ${name}: ${message}`,
    { cause },
  );
}
