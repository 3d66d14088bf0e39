// Every context of a process maps into one address space, so one's idle mapping can be in another's way.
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

/** Those on this thread close their idle mappings at once, and the others as their loops turn. */
export function clearNeighbours(of: Cache): void {
  clear(of);
  channel().postMessage(null);
}
