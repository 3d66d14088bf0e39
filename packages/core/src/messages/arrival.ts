import { Buffer } from 'node:buffer';
import type { Connection } from '../peer/connection.js';
import { HawserError, violation } from '../errors.js';
import type { Tally } from '../observe/stats.js';
import type { Cancellation } from '../progress/cancellation.js';
import { type Span, ViewPlace } from '../memory/places.js';
import { contiguous } from '../transfer/plans.js';
import { messageExposure } from '../channel/requests.js';
import type { Envelope } from './envelope.js';
import type { Inbox } from './matcher.js';

/** A message that has come, as far as it comes unasked. */
export interface Arrival {
  readonly inbox: Inbox;
  readonly tag: number;
  readonly byteLength: number;
  /** Its first bytes, which are all of them unless it is long. */
  readonly inline: Buffer;
  /** Absent from a plain eager message. */
  readonly envelope: Envelope | undefined;
  /** Counts it, once received. */
  tally: Tally;
}

/** Up to this, V8 keeps a buffer on its heap, where it is cheapest, and a loop beats a subarray. */
export const TINY_BYTES = 64;

export function copyOut(bytes: Uint8Array, offset: number, length: number): Buffer {
  if (length > TINY_BYTES) {
    const data = Buffer.allocUnsafe(length);
    data.set(new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length));
    return data;
  }
  const data = Buffer.alloc(length);
  for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
  return data;
}

const loans = Array.from({ length: TINY_BYTES + 1 }, (_, length) => Buffer.allocUnsafeSlow(length));
/** The loan of 8 bytes. That is the usual short message, and two stores are quicker than a loop. */
const halves = new Int32Array(loans[8]!.buffer);

/** A copy that may be overwritten by the next call. */
export function lendOut(bytes: Uint8Array, offset: number, length: number): Buffer {
  const data = loans[length];
  // A borrower may have transferred it.
  if (data?.length !== length) return copyOut(bytes, offset, length);
  if (length === 8) {
    const low = int32At(bytes, offset);
    const high = int32At(bytes, offset + 4);
    halves[0] = low;
    halves[1] = high;
  } else {
    for (let i = 0; i < length; i++) data[i] = bytes[offset + i]!;
  }
  return data;
}

function int32At(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

export function allocateFor(byteLength: number): Buffer {
  try {
    return Buffer.allocUnsafe(byteLength);
  } catch (cause) {
    const message = `No buffer could be made for a message of ${byteLength} bytes. It is still queued: receive it into a region, or discard its tag.`;
    throw new HawserError('HAWSER_NO_RESOURCE', message, { cause });
  }
}

/** Brings all of a message into the target. */
export async function fetchInto(
  connection: Connection,
  arrival: Arrival,
  target: Span,
  cancellation: Cancellation,
): Promise<void> {
  const { mover } = connection.services;
  const { inline, envelope, byteLength } = arrival;
  if (inline.length > 0) {
    const plan = contiguous(target.offset, 0, inline.length);
    await mover.move(target.place, new ViewPlace(inline), plan, cancellation);
  }
  if (envelope === undefined || inline.length === byteLength) return;
  if (connection.error !== undefined) throw connection.error;

  const rest = contiguous(target.offset + inline.length, inline.length, byteLength - inline.length);
  if (envelope.protocol === 'long-cts') {
    // Each request of the emulation clears the sender to send one more packet.
    const path = connection.paths.find(({ name }) => name === envelope.source);
    if (path?.emulation === undefined)
      throw violation('a message on a transport that is not there');
    arrival.tally = path.ledger.tally('receive', envelope.protocol);
    await mover.move(
      target.place,
      path.emulation.port(messageExposure(envelope.id)),
      rest,
      cancellation,
    );
  } else {
    const path = await connection.readCache.read(envelope.source, target.place, rest, cancellation);
    arrival.tally = path.ledger.tally('receive', envelope.protocol);
  }
}
