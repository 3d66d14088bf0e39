// What one more peer costs a PE. Run it as 32 PEs or more, with node's --expose-gc. PE 0 connects to
// each of the others in turn, fetches its key and updates a word there.
import { readdirSync, readFileSync } from 'node:fs';
import type { Context } from 'hawser';
import { init } from 'hawser/shmem';

const pe = await init();
const word = await pe.allocate(Int32Array, 1);

function networkBytes(): number {
  const lines = readFileSync('/proc/net/dev', 'utf8').split('\n').slice(2, -1);
  const devices = lines
    .map((line) => line.trim().split(/[:\s]+/))
    .filter(([name]) => name !== 'lo');
  return devices.reduce((sum, fields) => sum + Number(fields[1]) + Number(fields[9]), 0);
}

function reading(): Record<string, number> {
  const before = performance.now();
  gc!();
  collecting += performance.now() - before;
  const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
  return {
    peers: pe.context.stats().peers,
    milliseconds: performance.now() - collecting,
    descriptors: readdirSync('/proc/self/fd').length,
    mappings: readFileSync('/proc/self/maps', 'utf8').split('\n').length,
    'resident KiB': rss / 1024,
    'heap KiB': heapUsed / 1024,
    'buffer KiB': arrayBuffers / 1024,
    'network bytes': networkBytes(),
  };
}

async function touch(ranks: readonly number[]): Promise<void> {
  for (const rank of ranks) await pe.fetchAdd(word, 0, 1, rank);
}

let collecting = 0;
if (pe.rank === 0) {
  const others = Array.from({ length: pe.size - 1 }, (_, i) => i + 1);
  // The start has connected PE 0 to the powers of two. A few more warm the code up.
  const isEarly = (rank: number): boolean => rank < 8 || Number.isInteger(Math.log2(rank));
  await touch(others.filter(isEarly));
  const before = reading();
  await touch(others.filter((rank) => !isEarly(rank)));
  const after = reading();
  const added = after.peers! - before.peers!;
  console.log(`An address has ${(pe.context as Context).address.length} characters.`);
  console.log(
    `PE 0 held ${before['resident KiB']!.toFixed(0)} KiB. Each of ${added} more peers cost:`,
  );
  for (const name of Object.keys(after).slice(1)) {
    console.log(((after[name]! - before[name]!) / added).toFixed(1).padStart(10), name);
  }
  for (const rank of others) await pe.send(word, rank);
} else {
  await pe.receive();
}
await pe.finalize();
