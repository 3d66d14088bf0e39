import { createHash, randomFillSync, randomInt } from 'node:crypto';
import type { Region } from 'hawser';

/** The pages that a job uses. A contiguous put is one page. */
export interface Extent {
  readonly pageBytes: number;
  readonly pages: readonly number[];
}

export const whole = (bytes: number): Extent => ({ pageBytes: bytes, pages: [0] });

export function scattered(count: number, pageBytes: number, poolBytes: number): Extent {
  const pages = new Set<number>();
  while (pages.size < count) pages.add(randomInt(poolBytes / pageBytes));
  return { pageBytes, pages: [...pages] };
}

const CHUNK_BYTES = 4 << 20;

async function eachChunk(
  { pageBytes, pages }: Extent,
  visit: (chunk: Buffer, offset: number) => Promise<void>,
): Promise<void> {
  const chunk = Buffer.alloc(Math.min(pageBytes, CHUNK_BYTES));
  for (const page of pages) {
    for (let at = 0; at < pageBytes; at += chunk.length) {
      await visit(chunk.subarray(0, pageBytes - at), page * pageBytes + at);
    }
  }
}

export async function randomize(data: Region | Uint8Array, extent: Extent): Promise<void> {
  if (data instanceof Uint8Array) randomFillSync(data);
  else await eachChunk(extent, (chunk, offset) => data.write(randomFillSync(chunk), offset));
}

export async function digest(data: Region | Uint8Array, extent: Extent): Promise<string> {
  const hash = createHash('sha256');
  if (data instanceof Uint8Array) return hash.update(data).digest('hex');
  await eachChunk(extent, async (chunk, offset) => {
    await data.read(chunk, offset);
    hash.update(chunk);
  });
  return hash.digest('hex');
}
