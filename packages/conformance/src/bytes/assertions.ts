import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, HawserError } from '@hawser/core';

/** Positions are reported from `origin`, so a negative one is in the margin before the data. */
export function sameBytes(found: Uint8Array, expected: Uint8Array, what: string, origin = 0): void {
  assert.equal(found.length, expected.length, `${what} has ${found.length} bytes`);
  if (Buffer.compare(found, expected) === 0) return;
  const first = found.findIndex((byte, i) => byte !== expected[i]);
  const last = found.findLastIndex((byte, i) => byte !== expected[i]);
  const size = found.length - 2 * origin;
  assert.fail(
    `${what}, of ${size} bytes, is wrong from byte ${first - origin} to ${last - origin}`,
  );
}

/** The code that a promise rejects with, or `undefined` if it resolves. */
export function codeOf(promise: Promise<unknown>): Promise<string | undefined> {
  return promise.then(
    () => undefined,
    (error: unknown) => (error instanceof HawserError ? error.code : `a stray ${String(error)}`),
  );
}

export async function failsWith(code: ErrorCode, ...promises: Promise<unknown>[]): Promise<void> {
  assert.deepEqual(
    await Promise.all(promises.map(codeOf)),
    promises.map(() => code),
  );
}

/**
 * Waits long enough for something that must not happen to show itself. A slow machine can only make
 * a rule more lenient.
 */
export function briefPause(): Promise<void> {
  return sleep(40);
}

export async function staysPending(promise: Promise<unknown>, what: string): Promise<void> {
  const settled = await Promise.race([codeOf(promise).then(() => true), briefPause()]);
  assert.ok(settled !== true, `${what} settled too early`);
}
