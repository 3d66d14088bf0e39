import { clearInterval, setInterval } from 'node:timers';
import type { Allocation, Plan } from '@hawser/core/provider';
import { Destination } from './destination.js';
import { Lanes } from './lanes.js';
import type { Station } from './station.js';
import { Transfers } from './transfers.js';

/** Copies within this process by having a NIC read from itself. */
export async function copyThroughNic(
  station: Station,
  target: Allocation,
  source: Allocation,
  plan: Plan,
): Promise<void> {
  const { fabric, cache, dispatcher } = station;
  const addresses = fabric.rails.map(({ address }) => address);
  const destination = new Destination(dispatcher.routes, addresses, {
    onRoom: () => undefined,
    onLoss: (_rail, _remote, error) => transfers.stop(error),
  });
  const transfers = new Transfers(station, destination);
  const entry = cache.acquire(source, 'loopback');
  // With no peer, nothing else keeps the process alive for the completion.
  const alive = setInterval(() => undefined, 1 << 30);
  try {
    const doors = fabric.railsNear(source).map((rail) => {
      // On efa-direct a NIC answers only those whom it knows.
      for (const reader of fabric.railsNear(target)) destination.route(rail, reader.index);
      return { ...cache.on(entry, rail), rail: rail.index };
    });
    const lanes = new Lanes(fabric.rails, fabric.rails).choose(fabric.railsNear(target), doors);
    await transfers.start({ write: false, local: target, lanes, plan });
  } finally {
    clearInterval(alive);
    cache.release(entry);
    destination.release('unawaited');
  }
}
