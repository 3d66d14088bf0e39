import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** A core for each process; every CPU for both; or one core for the sender and the rest for the other. */
export type Pinning = 'a core each' | 'all CPUs' | 'sender on one core';

/** Lists as taskset takes them. There are none where nothing can be pinned. */
export interface Placement {
  readonly sender?: string;
  readonly receiver?: string;
}

/** Reads the kernel's notation, such as `0-3,8`. */
export function parseCpuList(list: string): number[] {
  return list.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

function siblingsOf(cpu: number): number[] {
  const file = `/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`;
  return existsSync(file) ? parseCpuList(readFileSync(file, 'utf8')) : [cpu];
}

/** Chooses among the CPUs that this process may use, so an outer taskset steers the choice. */
export function placements(): Record<Pinning, Placement> {
  const all = /^Cpus_allowed_list:\s*(\S+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1];
  if (all === undefined || spawnSync('taskset', ['-c', all, 'true']).status !== 0) {
    return { 'a core each': {}, 'all CPUs': {}, 'sender on one core': {} };
  }
  const [first = 0, ...rest] = parseCpuList(all);
  const siblings = siblingsOf(first);
  const second = rest.find((cpu) => !siblings.includes(cpu)) ?? rest[0] ?? first;
  return {
    'a core each': { sender: String(first), receiver: String(second) },
    'all CPUs': { sender: all, receiver: all },
    'sender on one core': { sender: String(first), receiver: rest.join(',') || all },
  };
}
