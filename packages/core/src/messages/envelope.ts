import { ID_BYTES } from '../control/credentials.js';
import { violation } from '../errors.js';
import { type MessageProtocol, messageProtocols } from '../selection/message-protocol.js';

/** Announces any message but a plain eager one. */
export interface Envelope {
  /** Non-zero if the sender waits for `finish`. */
  readonly id: number;
  readonly protocol: MessageProtocol;
  readonly byteLength: number;
  readonly inline: number;
  /** Where the rest is: a transport's name for long-cts, and a key's secret for the reads. */
  readonly source: string;
}

// id (u32), inline (u32), byteLength (f64), protocol (u8), and the source as text.
const FIXED_BYTES = 17;

export function encodeEnvelope({ id, protocol, byteLength, inline, source }: Envelope): Buffer {
  const bytes = Buffer.allocUnsafe(FIXED_BYTES + Buffer.byteLength(source));
  bytes.writeUInt32LE(id, 0);
  bytes.writeUInt32LE(inline, 4);
  bytes.writeDoubleLE(byteLength, 8);
  bytes[16] = messageProtocols.indexOf(protocol);
  bytes.write(source, FIXED_BYTES);
  return bytes;
}

export function decodeEnvelope(bytes: Buffer): Envelope {
  const protocol = messageProtocols[bytes[16] ?? -1];
  if (protocol === undefined || bytes.length > FIXED_BYTES + 8 * ID_BYTES) {
    throw violation('a malformed envelope');
  }
  const id = bytes.readUInt32LE(0);
  const inline = bytes.readUInt32LE(4);
  const byteLength = bytes.readDoubleLE(8);
  const long = protocol !== 'eager' && protocol !== 'medium';
  if (
    !Number.isSafeInteger(byteLength) ||
    (long ? id === 0 || inline > byteLength : inline !== byteLength)
  ) {
    throw violation('an envelope with impossible lengths');
  }
  return { id, protocol, byteLength, inline, source: bytes.toString('utf8', FIXED_BYTES) };
}
