import { inspect } from 'node:util';
import { HawserError } from '@hawser/core';

export const DONE: Promise<void> = Promise.resolve();

export function ignore(): void {
  // For outcomes that are reported elsewhere.
}

export function show(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `a ${value.constructor.name}`;
  return inspect(value, {
    depth: 0,
    maxArrayLength: 4,
    maxStringLength: 40,
    breakLength: Infinity,
  });
}

export function invalid(message: string): HawserError {
  return new HawserError('HAWSER_INVALID_ARGUMENT', message);
}

export function outOfRange(message: string): HawserError {
  return new HawserError('HAWSER_OUT_OF_RANGE', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a call that rejects rather than throws, and is too hot to be an async function. */
export function rejected(error: unknown): Promise<never> {
  return Promise.reject(error as Error);
}
