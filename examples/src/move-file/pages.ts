import { randomInt } from 'node:crypto';

export const PAGE_BYTES = 32 << 10;

/** Both sides' regions are whole pages, so that a file's last page is like any other. */
export function paddedSize(size: number): number {
  return Math.ceil(size / PAGE_BYTES) * PAGE_BYTES;
}

/** The index of each page, in random order. */
export function shuffledPages(size: number): Uint32Array {
  const pages = new Uint32Array(paddedSize(size) / PAGE_BYTES);
  for (let i = 0; i < pages.length; i++) {
    const j = randomInt(i + 1);
    pages[i] = pages[j]!;
    pages[j] = i;
  }
  return pages;
}
