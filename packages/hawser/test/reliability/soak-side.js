// A side of a round, which can also say what its process holds.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapCodeStatistics } from 'node:v8';

export * from './chaos-side.js';

export async function holdings() {
  // Finalizers and the threads that unmap run after a collection, not in it.
  for (let i = 0; i < 3; i++) await sleep(30, gc());
  const maps = readFileSync('/proc/self/maps', 'utf8').trimEnd().split('\n');
  const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
  // V8 goes on compiling for minutes, which adds megabytes that are no leak.
  const code = getHeapCodeStatistics();
  const compiled = code.code_and_metadata_size + code.bytecode_and_metadata_size;
  return {
    descriptors: readdirSync('/proc/self/fd').length,
    threads: readdirSync('/proc/self/task').length,
    sharedMappings: maps.filter((line) => line.includes('memfd:')).length,
    mappings: maps.length,
    residentMiB: Math.round(rss / 2 ** 20),
    heapMiB: Math.round((heapUsed - compiled + arrayBuffers) / 2 ** 17) / 8,
  };
}

/** The share of a core that this process uses while it does nothing for so long. */
export async function idle(milliseconds) {
  await sleep(200);
  const [before, start] = [process.cpuUsage(), performance.now()];
  await sleep(milliseconds);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / (performance.now() - start);
}
