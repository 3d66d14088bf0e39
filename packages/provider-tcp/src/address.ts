import { readlinkSync } from 'node:fs';
import { HawserError, type Parcel, toCount } from '@hawser/core/provider';

/** What the two endpoints tell each other. */
export interface Address {
  /** Where the accepting side listens, if not on the control link's port. */
  readonly port?: number;
  /** Given by peers on one host, which meet on loopback. */
  readonly namespace?: string;
  /** How many threads it has for rails. An older peer has none. */
  readonly threads?: number;
}

export function networkNamespace(): string | undefined {
  try {
    return readlinkSync('/proc/self/ns/net');
  } catch {
    // Without /proc, trying to connect will tell.
    return undefined;
  }
}

/** Gives the peer's address, or throws the reason why it is of no use from `own`. */
export function checkAddress({ details }: Parcel, own: Address): Address {
  const { port, namespace, threads = 0 } = (details ?? {}) as Record<string, unknown>;
  if (!(port === undefined || isPort(port)) || !(namespace === undefined || isText(namespace))) {
    throw new HawserError('HAWSER_PROTOCOL', 'The peer sent a malformed TCP address.');
  }
  if (namespace !== undefined && own.namespace !== undefined && namespace !== own.namespace) {
    throw new HawserError(
      'HAWSER_UNREACHABLE',
      'The peer is in another network namespace, so loopback does not reach it. Connect by host and port instead.',
    );
  }
  return { port, namespace, threads: toCount(threads, 'number of threads') };
}

function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value > 0 && value < 65536;
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
