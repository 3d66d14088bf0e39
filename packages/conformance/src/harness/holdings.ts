import { readdirSync, readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * The resources that a process holds. Each is counted in units so large that a growth of one for
 * each connection must be a leak.
 */
export type Holdings = Readonly<Record<string, number>>;

const MEMORY_UNIT = 256 << 10;

/** Bun 1.3 and Deno 2.8 take `--expose-gc` only at their start, so the suite gives it there. */
let collect = globalThis.gc as (() => void) | undefined;

export function collectGarbage(): void {
  if (collect === undefined) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as () => void;
  }
  collect();
}

export function javaScriptBytes(): number {
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export function holdings(): Holdings {
  const bytes = javaScriptBytes();
  return {
    'file descriptors': readdirSync('/proc/self/fd').length,
    threads: readdirSync('/proc/self/task').length,
    'shared mappings': readFileSync('/proc/self/maps', 'utf8').match(/^\S+ ...s /gm)?.length ?? 0,
    'timers and handles': process.getActiveResourcesInfo().length,
    'times 256 KiB of JavaScript memory': Math.floor(bytes / MEMORY_UNIT),
  };
}
