// Readers for what a peer has sent as JSON.
import { HawserError } from '@hawser/core/provider';

export function malformed(what: string): HawserError {
  const message = `The peer sent ${what} over TCP, so it was disconnected.`;
  return new HawserError('HAWSER_PROTOCOL', message);
}

export function toFields(value: unknown): Readonly<Record<string, unknown>> {
  if (typeof value === 'object' && value !== null) return value as Record<string, unknown>;
  throw malformed('a malformed notice');
}

export function toCount(value: unknown, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most) {
    return value as number;
  }
  throw malformed('a number that is out of range');
}

export function toPort(value: unknown): number | undefined {
  return value === undefined ? undefined : toCount(value, 65535);
}

export function toText(value: unknown): string {
  if (typeof value === 'string' && value.length <= 1024) return value;
  throw malformed('malformed text');
}

export function toList(value: unknown, most: number): readonly unknown[] {
  if (Array.isArray(value) && value.length <= most) return value;
  throw malformed('a malformed list');
}
