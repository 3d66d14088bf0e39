/**
 * A frame is a packet's length in 3 bytes, its type (1 to 254) in 1 and its word in 4, little-endian, then
 * its bytes. Frames start once each side of a data connection has sent its `proof`, the dialler first.
 */
export const HEADER_BYTES = 8;

/**
 * Each packet is a write, and on loopback writes of 256 KiB are a tenth slower than these. The
 * margin lets a round payload travel with its prefix.
 */
export const MAX_PACKET_BYTES = (1 << 20) + 256;

export function writeHeader(
  bytes: Uint8Array,
  at: number,
  type: number,
  word: number,
  length: number,
): void {
  writeUint32(bytes, at, length | (type << 24));
  writeUint32(bytes, at + 4, word);
}

export function lengthAt(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
}

export function typeAt(bytes: Uint8Array, at: number): number {
  return bytes[at + 3]!;
}

export function wordAt(bytes: Uint8Array, at: number): number {
  return (lengthAt(bytes, at + 4) | (bytes[at + 7]! << 24)) >>> 0;
}

function writeUint32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >>> 8;
  bytes[at + 2] = value >>> 16;
  bytes[at + 3] = value >>> 24;
}
