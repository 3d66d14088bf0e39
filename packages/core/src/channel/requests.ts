// The packets of emulated put, get and atomics. Offsets count from the start of an exposure.
import { violation } from '../errors.js';
import { type Atomic, atomicNames, type Word } from '../memory/words.js';

/** How many requests may be unanswered on one channel. */
export const MAX_REQUESTS = 256;
/** The limit with the feature `window`. Enough small requests to fill a long round trip. */
export const MAX_REQUESTS_WIDE = 4096;
/** No further request is sent while the unanswered ones cover this many bytes. */
export const WINDOW_BYTES = 4 << 20;
/** The most that one relayed request moves. */
export const MAX_RELAY_BYTES = 4 << 20;

/** Attachments and long messages share one space of exposure ids. */
export const attachmentExposure = (id: number): number => id * 2;
export const messageExposure = (id: number): number => id * 2 + 1;
export const isMessageExposure = (key: number): boolean => key % 2 === 1;

/** The owner's side of a put or get. */
export interface Extent {
  readonly count: number;
  readonly pieceBytes: number;
  readonly offset: number;
  readonly pages: Uint32Array | undefined;
}

// exposure (u32), pieceBytes (u32), offset (f64), number of pages (u32), and each page (u32).
// With no pages there is one piece. A put's bytes follow.
export const EXTENT_BYTES = 20;

export function encodeExtent(
  exposure: number,
  { count, pieceBytes, offset, pages }: Extent,
): Buffer {
  const bytes = Buffer.allocUnsafe(EXTENT_BYTES + (pages?.byteLength ?? 0));
  bytes.writeUInt32LE(exposure, 0);
  bytes.writeUInt32LE(pages ? pieceBytes : count * pieceBytes, 4);
  bytes.writeDoubleLE(offset, 8);
  bytes.writeUInt32LE(pages?.length ?? 0, 16);
  pages?.forEach((page, i) => bytes.writeUInt32LE(page, EXTENT_BYTES + 4 * i));
  return bytes;
}

/** `end` is the offset just past the last byte touched, and `data` is what follows in the packet. */
export function decodeExtent(
  bytes: Buffer,
): Extent & { exposure: number; end: number; data: Buffer } {
  const listed = bytes.length >= EXTENT_BYTES ? bytes.readUInt32LE(16) : Infinity;
  if (EXTENT_BYTES + 4 * listed > bytes.length) throw violation('a malformed request');
  const pieceBytes = bytes.readUInt32LE(4);
  const offset = bytes.readDoubleLE(8);
  if (pieceBytes === 0 || !Number.isSafeInteger(offset) || offset < 0)
    throw violation('a malformed request');
  const pages = listed > 0 ? new Uint32Array(listed) : undefined;
  let highest = 0;
  for (let i = 0; i < listed; i++) {
    highest = Math.max(highest, (pages![i] = bytes.readUInt32LE(EXTENT_BYTES + 4 * i)));
  }
  return {
    exposure: bytes.readUInt32LE(0),
    count: Math.max(1, listed),
    pieceBytes,
    offset,
    pages,
    end: offset + (highest + 1) * pieceBytes,
    data: bytes.subarray(EXTENT_BYTES + 4 * listed),
  };
}

/** The extent of a put of one piece, if that is what a packet of this length starts with. */
export function peekPlainPut(
  head: Buffer,
  length: number,
): { exposure: number; offset: number; byteLength: number } | undefined {
  if (head.length < EXTENT_BYTES || head.readUInt32LE(16) !== 0) return undefined;
  const [byteLength, offset] = [head.readUInt32LE(4), head.readDoubleLE(8)];
  const sound = byteLength === length - EXTENT_BYTES && Number.isSafeInteger(offset) && offset >= 0;
  return sound ? { exposure: head.readUInt32LE(0), offset, byteLength } : undefined;
}

export function encodeWord(word: Word): Buffer {
  const bytes = Buffer.alloc(typeof word === 'bigint' ? 8 : 4);
  if (typeof word === 'bigint') bytes.writeBigInt64LE(BigInt.asIntN(64, word));
  else bytes.writeInt32LE(word | 0);
  return bytes;
}

export function decodeWord(bytes: Buffer): Word {
  return bytes.length === 8 ? bytes.readBigInt64LE() : bytes.readInt32LE();
}

// exposure (u32), operation (u32), offset (f64), and then the value and the expected word.
const ATOMIC_BYTES = 16;

export function encodeAtomic(exposure: number, offset: number, atomic: Atomic): Buffer {
  const head = Buffer.alloc(ATOMIC_BYTES);
  head.writeUInt32LE(exposure, 0);
  head.writeUInt32LE(atomicNames.indexOf(atomic.name), 4);
  head.writeDoubleLE(offset, 8);
  return Buffer.concat([head, encodeWord(atomic.value), encodeWord(atomic.expected)]);
}

export function decodeAtomic(bytes: Buffer): Atomic & { exposure: number; offset: number } {
  const width = (bytes.length - ATOMIC_BYTES) / 2;
  const name = width === 4 || width === 8 ? atomicNames[bytes.readUInt32LE(4)] : undefined;
  if (name === undefined) throw violation('a malformed atomic');
  return {
    exposure: bytes.readUInt32LE(0),
    offset: bytes.readDoubleLE(8),
    name,
    value: decodeWord(bytes.subarray(ATOMIC_BYTES, ATOMIC_BYTES + width)),
    expected: decodeWord(bytes.subarray(ATOMIC_BYTES + width)),
  };
}
