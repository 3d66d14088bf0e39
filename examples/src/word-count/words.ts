import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export type Counts = Map<string, number>;

export function add(counts: Counts, word: string, count: number): void {
  counts.set(word, (counts.get(word) ?? 0) + count);
}

/** The named files, and those under the named folders, in the same order on every PE. */
export async function listFiles(paths: readonly string[]): Promise<string[]> {
  const files = [];
  for (const path of paths) {
    if (!(await stat(path)).isDirectory()) files.push(path);
    else {
      const entries = await readdir(path, { withFileTypes: true });
      const inside = entries.filter((entry) => entry.isFile() || entry.isDirectory());
      files.push(...(await listFiles(inside.map(({ name }) => join(path, name)).sort())));
    }
  }
  return files;
}

export async function countFile(file: string, counts: Counts): Promise<void> {
  for await (const line of createInterface({ input: createReadStream(file) })) {
    for (const [word] of line.toLowerCase().matchAll(/\p{L}[\p{L}\p{M}]*/gu)) add(counts, word, 1);
  }
}

/** The PE that keeps a word's total. */
export function ownerOf(word: string, size: number): number {
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), 0x9e3779b1);
  return (hash >>> 8) % size;
}
