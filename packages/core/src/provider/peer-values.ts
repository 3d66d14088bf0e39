// Checks of JSON values that a peer has sent. Each gives the value with its type, or throws
// HAWSER_PROTOCOL, in which `name` says what the value was for.
import { violation } from '../errors.js';

/** An object, whose fields have yet to be checked. */
export function toFields(value: unknown): Readonly<Record<string, unknown>> {
  if (typeof value === 'object' && value !== null) return value as Record<string, unknown>;
  throw violation('a malformed control message');
}

/** A whole number from `min` to `max`. */
export function toCount(value: unknown, name: string, min = 0, max = Infinity): number {
  const count = value as number;
  if (Number.isSafeInteger(count) && count >= min && count <= max) return count;
  throw violation(`a bad ${name}`);
}

/** A string of at most `maxLength` characters. */
export function toText(value: unknown, name: string, maxLength: number): string {
  if (typeof value === 'string' && value.length <= maxLength) return value;
  throw violation(`a bad ${name}`);
}

/** An array of at most `maxLength` entries, which have yet to be checked. */
export function toList(value: unknown, name: string, maxLength: number): readonly unknown[] {
  if (Array.isArray(value) && value.length <= maxLength) return value;
  throw violation(`a bad ${name}`);
}
