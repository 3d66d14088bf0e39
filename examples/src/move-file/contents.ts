// `read` and `write` serve every kind of memory, and regions larger than any one Buffer.
import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import type { Region } from 'hawser';
import { inSteps } from './progress.js';

const chunk = Buffer.alloc(8 << 20);

function unreadable(file: string, cause: unknown): never {
  const { errno = 0, message } = cause as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
  throw new Error(`Cannot read ${file}: ${reason}.`, { cause });
}

export async function sizeOf(file: string): Promise<number> {
  const stats = await stat(file).catch((error: unknown) => unreadable(file, error));
  if (stats.isFile()) return stats.size;
  throw new Error(`${file} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
}

/** Copies the file into the region, and gives the file's SHA-256. */
export async function load(file: string, size: number, region: Region): Promise<string> {
  const hash = createHash('sha256');
  const handle = await open(file).catch((error: unknown) => unreadable(file, error));
  const misstated = new Error(`${file} does not hold the ${size} bytes that its size promised.`);
  try {
    await inSteps('Reading', size, chunk.length, async (offset, length) => {
      const part = chunk.subarray(0, length);
      if ((await handle.read(part)).bytesRead < length) throw misstated;
      hash.update(part);
      await region.write(part, offset);
    });
    if ((await handle.read()).bytesRead > 0) throw misstated;
  } finally {
    await handle.close();
  }
  return hash.digest('hex');
}

export async function digest(region: Region, size: number): Promise<string> {
  const hash = createHash('sha256');
  await inSteps('Hashing', size, chunk.length, async (offset, length) => {
    const part = chunk.subarray(0, length);
    await region.read(part, offset);
    hash.update(part);
  });
  return hash.digest('hex');
}

export function clear(region: Region): Promise<void> {
  chunk.fill(0);
  return inSteps('Clearing', region.byteLength, chunk.length, (offset, length) =>
    region.write(chunk.subarray(0, length), offset),
  );
}
