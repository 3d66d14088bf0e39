import { HawserError, isErrorCode } from '../errors.js';
import { MIN_PACKET_BYTES } from '../transports.js';

/** What a packet is, and so what its word and bytes mean. Numbers are little-endian. */
export const Packet = {
  /** Word: tag. Bytes: a whole eager message. */
  message: 1,
  /** Word: tag. Bytes: an envelope. Its inline bytes follow as fragments. */
  envelope: 2,
  fragment: 3,
  /** Word: message id. The receiver has done with it. Bytes: none, or an error. */
  finish: 4,
  /** Word: message id. The sender has given it up. */
  cancel: 5,
  /** Word: how much of the message window is free again. */
  credit: 6,
  /** Word: the credit that the sender waits to have. */
  blocked: 7,
  /** Answered by `flushed`, in order. */
  flush: 8,
  flushed: 9,
  /** Word: request id. Bytes: a request. Answered by `reply` or `refusal`. */
  put: 10,
  get: 11,
  atomic: 12,
  /** Word: request id. Bytes: what was read, if anything. */
  reply: 13,
  /** Word: request id. Bytes: an error. */
  refusal: 14,
  /** Word: request id. Bytes: an extent, and a loan's number. The owner's agent moves the bytes. */
  relayedPut: 15,
  relayedGet: 16,
} as const;

export const NO_BYTES = new Uint8Array(0);

/** What holding a message costs the receiver, beyond its bytes. */
export const MESSAGE_OVERHEAD = 128;

export function bufferAt(bytes: Uint8Array, offset: number, length: number): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset + offset, length);
}

export function encodeError({ code, message }: HawserError): Buffer {
  return Buffer.from(`${code} ${message}`).subarray(0, MIN_PACKET_BYTES);
}

export function decodeError(bytes: Buffer): HawserError {
  const [code, ...words] = bytes.toString('utf8', 0, MIN_PACKET_BYTES).split(' ');
  return new HawserError(isErrorCode(code) ? code : 'HAWSER_PROTOCOL', words.join(' '));
}
