// All contexts of a process map into one address space, so one's idle mapping can block another's.
import { BroadcastChannel } from 'node:worker_threads';

interface Cache {
  evictIdle(): void;
}

/** This thread's caches that hold a mapping. */
const caches = new Set<Cache>();
let threads: BroadcastChannel | undefined;

function clear(except?: Cache): void {
  for (const cache of caches) if (cache !== except) cache.evictIdle();
}

function channel(): BroadcastChannel {
  if (threads === undefined) {
    threads = new BroadcastChannel('hawser: close idle CUDA mappings');
    threads.onmessage = () => clear();
    threads.unref();
  }
  return threads;
}

export function setOccupied(cache: Cache, occupied: boolean): void {
  if (occupied) {
    caches.add(cache);
    channel();
  } else {
    caches.delete(cache);
  }
}

/**
 * Other caches on this thread close their idle mappings at once, and those on other threads when
 * their event loops turn.
 */
export function clearNeighbours(of: Cache): void {
  clear(of);
  channel().postMessage(null);
}
