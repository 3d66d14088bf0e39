import { readFile } from 'node:fs/promises';

/** In bytes. Rss counts a shared page in full in each process; Pss divides it among them. */
export interface Residency {
  rss: number;
  pss: number;
}

/** What the kernel charges a process for the mappings in one range of its addresses. */
export async function residency(pid: number, at: bigint, byteLength: number): Promise<Residency> {
  const total = { rss: 0, pss: 0 };
  let inside = false;
  for (const line of (await readFile(`/proc/${pid}/smaps`, 'utf8')).split('\n')) {
    const [, start, end] = /^([\da-f]+)-([\da-f]+) /.exec(line) ?? [];
    if (start && end) {
      inside = BigInt(`0x${start}`) < at + BigInt(byteLength) && BigInt(`0x${end}`) > at;
    }
    const [, field, kib] = /^(Rss|Pss):\s+(\d+)/.exec(line) ?? [];
    if (inside && field) total[field === 'Rss' ? 'rss' : 'pss'] += Number(kib) * 1024;
  }
  return total;
}
