import { violation } from '../errors.js';
import { type MessageProtocol, messageProtocols } from '../selection/message-protocol.js';

/** Marks a message as part of a stream. An empty one ends that direction. */
export interface StreamLabel {
  /** Counts the sender's streams on this tag. */
  readonly number: number;
  /** The writer was destroyed before its end. */
  readonly cut: boolean;
  /** The sender's stream before this one read to its end and wrote nothing, so this may be its reply. */
  readonly follows: boolean;
}

/** Announces any message but a plain eager one. */
export interface Envelope {
  /** Non-zero if the sender waits for `finish`. */
  readonly id: number;
  readonly protocol: MessageProtocol;
  readonly byteLength: number;
  readonly inline: number;
  /** Where the rest is: a transport's name for long-cts, and a key's secret for the reads. */
  readonly source: string;
  /** The sender may take its memory back at any time, and then sends `cancel`. */
  readonly withdrawable?: boolean | undefined;
  readonly stream?: StreamLabel | undefined;
}

// id (u32), inline (u32), byteLength (f64), protocol and flags (u8), a stream's number (u32) if it is
// of one, and the source as text.
const FIXED_BYTES = 17;
const MAX_SOURCE_BYTES = 128;
const WITHDRAWABLE = 0x80;
const STREAM = 0x40;
const CUT = 0x20;
const FOLLOWS = 0x10;

export function encodeEnvelope(envelope: Envelope): Buffer {
  const { id, protocol, byteLength, inline, source, withdrawable, stream } = envelope;
  const sourceAt = FIXED_BYTES + (stream ? 4 : 0);
  const label = stream ? STREAM | (stream.cut ? CUT : 0) | (stream.follows ? FOLLOWS : 0) : 0;
  const flags = (withdrawable ? WITHDRAWABLE : 0) | label;
  const bytes = Buffer.allocUnsafe(sourceAt + Buffer.byteLength(source));
  bytes.writeUInt32LE(id, 0);
  bytes.writeUInt32LE(inline, 4);
  bytes.writeDoubleLE(byteLength, 8);
  bytes[16] = messageProtocols.indexOf(protocol) | flags;
  if (stream) bytes.writeUInt32LE(stream.number, FIXED_BYTES);
  bytes.write(source, sourceAt);
  return bytes;
}

export function decodeEnvelope(bytes: Buffer): Envelope {
  const flags = bytes[16] ?? 0;
  const protocol = messageProtocols[flags & (FOLLOWS - 1)];
  const sourceAt = FIXED_BYTES + (flags & STREAM ? 4 : 0);
  if (!protocol || bytes.length < sourceAt || bytes.length > sourceAt + MAX_SOURCE_BYTES) {
    throw violation('a malformed envelope');
  }
  const id = bytes.readUInt32LE(0);
  const inline = bytes.readUInt32LE(4);
  const byteLength = bytes.readDoubleLE(8);
  const long = protocol !== 'eager' && protocol !== 'medium';
  if (
    !Number.isSafeInteger(byteLength) ||
    (long ? id === 0 || inline > byteLength : inline !== byteLength) ||
    (flags & CUT && byteLength > 0) ||
    (flags & (CUT | FOLLOWS) && !(flags & STREAM))
  ) {
    throw violation('an envelope with impossible lengths');
  }
  const source = bytes.toString('utf8', sourceAt);
  const withdrawable = (flags & WITHDRAWABLE) !== 0;
  const cut = (flags & CUT) !== 0;
  const follows = (flags & FOLLOWS) !== 0;
  const stream =
    flags & STREAM ? { number: bytes.readUInt32LE(FIXED_BYTES), cut, follows } : undefined;
  return { id, protocol, byteLength, inline, source, withdrawable, stream };
}
