import { createHmac } from 'node:crypto';
import { HawserError } from '@hawser/core/provider';

const MAGIC = Buffer.from('HAWSER');
const VERSION = 1;
const TLS_FLAG = 1;
const PURPOSE_FLAGS = { control: 0, data: 2, watch: 4, watched: 8 };

export const PREAMBLE_BYTES = MAGIC.length + 2;
export const PROOF_BYTES = 32;

/** The first bytes each way. They go in the clear, so that a mismatch can be named. */
export interface Preamble {
  /** `watched` is a control link that a `watch` connection follows. `data` carries packets. */
  readonly purpose: keyof typeof PURPOSE_FLAGS;
  readonly tls: boolean;
}

export function encodePreamble({ purpose, tls }: Preamble): Buffer {
  const flags = (tls ? TLS_FLAG : 0) | PURPOSE_FLAGS[purpose];
  return Buffer.from([...MAGIC, VERSION, flags]);
}

export function isPreamble(bytes: Buffer): boolean {
  return bytes.subarray(0, MAGIC.length).equals(MAGIC);
}

export function purposeOf(bytes: Buffer): Preamble['purpose'] {
  const flags = bytes[MAGIC.length + 1]!;
  if (flags & PURPOSE_FLAGS.watch) return 'watch';
  if (flags & PURPOSE_FLAGS.data) return 'data';
  return flags & PURPOSE_FLAGS.watched ? 'watched' : 'control';
}

/** Why we cannot talk to the sender of `bytes`, if we cannot. */
export function findMismatch(bytes: Buffer, tls: boolean, place: string): HawserError | undefined {
  if (!isPreamble(bytes)) {
    return new HawserError(
      'HAWSER_PROTOCOL',
      `What answers at ${place} is not Hawser. Check the host and the port.`,
    );
  }
  const version = bytes[MAGIC.length]!;
  if (version !== VERSION) {
    return new HawserError(
      'HAWSER_PROTOCOL',
      `${place} speaks version ${version} of the TCP protocol, and this side ${VERSION}. Install the same release on both.`,
    );
  }
  if (Boolean(bytes[MAGIC.length + 1]! & TLS_FLAG) === tls) return undefined;
  const difference = tls ? 'does not use TLS, and this side does' : 'requires TLS';
  return new HawserError(
    'HAWSER_ACCESS_DENIED',
    `${place} ${difference}. Give both sides the same tcp.tlsKey.`,
  );
}

/** Shows knowledge of a link's secret. Each is good for one end of one connection. */
export function proof(secret: Uint8Array, end: 'dial' | 'accept', name = 'data'): Buffer {
  return createHmac('sha256', secret).update(`hawser tcp ${name} ${end}`).digest();
}
