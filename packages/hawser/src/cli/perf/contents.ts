import { createHash, randomFillSync } from 'node:crypto';
import type { Region } from '@hawser/core';

export type Memory = Region | Buffer;

const CHUNK_BYTES = 4 << 20;

/** Memory of any kind and size is filled and read through one small buffer. */
function* chunks(start: number, byteLength: number): Generator<[Buffer, number]> {
  const chunk = Buffer.allocUnsafe(Math.min(byteLength, CHUNK_BYTES));
  for (let at = 0; at < byteLength; at += chunk.length) {
    yield [chunk.subarray(0, byteLength - at), start + at];
  }
}

export async function randomize(memory: Memory): Promise<void> {
  for (const [chunk, offset] of chunks(0, memory.byteLength)) {
    randomFillSync(chunk);
    if (Buffer.isBuffer(memory)) memory.set(chunk, offset);
    else await memory.write(chunk, offset);
  }
}

/** A hash of all the bytes, cut into `order.length` pages and read in that order. */
export async function digest(memory: Memory, order: readonly number[] = [0]): Promise<string> {
  const hash = createHash('sha256');
  const pageBytes = memory.byteLength / order.length;
  for (const page of order) {
    for (const [chunk, offset] of chunks(page * pageBytes, pageBytes)) {
      if (Buffer.isBuffer(memory)) memory.copy(chunk, 0, offset);
      else await memory.read(chunk, offset);
      hash.update(chunk);
    }
  }
  return hash.digest('hex');
}

export async function release(memory: Memory | undefined): Promise<void> {
  if (!Buffer.isBuffer(memory)) await memory?.free();
}
