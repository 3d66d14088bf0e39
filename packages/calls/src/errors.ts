import { inspect } from 'node:util';
import { HawserError } from '@hawser/core';

export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 8, maxStringLength: 80 });
}

export function invalid(message: string): HawserError {
  return new HawserError('HAWSER_INVALID_ARGUMENT', message);
}

export function pastLimit(message: string): HawserError {
  return new HawserError('HAWSER_OUT_OF_RANGE', message);
}

export function malformed(what: string): HawserError {
  const remedy = 'Both sides must use the tag for calls alone.';
  return new HawserError('HAWSER_PROTOCOL', `The peer sent ${what}. ${remedy}`);
}

export function ignore(): void {
  // For outcomes that are reported elsewhere.
}
