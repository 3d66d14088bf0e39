import { inspect } from 'node:util';
import { HawserError } from '@hawser/core';

export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 8, maxStringLength: 80 });
}

export function malformed(what: string): HawserError {
  const remedy = 'Both sides must use the tag for calls alone.';
  return new HawserError('HAWSER_PROTOCOL', `The peer sent ${what}. ${remedy}`);
}
