import { HawserError, type PeerLink } from 'hawser/provider';

export const MAX_PACKET_BYTES = 64 << 10;

// The length in 32 bits, the word in 32 and the type in 8.
const HEAD_BYTES = 9;

/** Copies the parts, since core only lends them. */
export function frame(type: number, word: number, parts: readonly Uint8Array[]): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(HEAD_BYTES), ...parts]);
  bytes.writeUInt32LE(bytes.length - HEAD_BYTES, 0);
  bytes.writeUInt32LE(word, 4);
  bytes.writeUInt8(type, 8);
  return bytes;
}

/** Hands core each whole frame, and gives what is left over. */
export function deliverFrames(bytes: Buffer, link: PeerLink): Buffer {
  let at = 0;
  while (at + HEAD_BYTES <= bytes.length) {
    const [start, length] = [at + HEAD_BYTES, bytes.readUInt32LE(at)];
    if (length > MAX_PACKET_BYTES) {
      link.fail(new HawserError('HAWSER_PROTOCOL', `The peer sent a packet of ${length} bytes.`));
      return Buffer.alloc(0);
    }
    if (start + length > bytes.length) break;
    link.deliver(bytes.readUInt8(at + 8), bytes.readUInt32LE(at + 4), bytes, start, length);
    at = start + length;
  }
  return bytes.subarray(at);
}
