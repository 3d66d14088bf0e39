import { type Access, type Allocation, HawserError, type PackedKey } from '@hawser/core/provider';
import { fieldsOf, isIndex } from './address.js';
import type { Destination } from './destination.js';
import { malformed } from './errors.js';
import type { Rail } from './fabric.js';
import type { Door, Lanes } from './lanes.js';
import type { Entry } from './registration-cache.js';
import type { Station } from './station.js';

const isWord = (text: unknown): text is string =>
  typeof text === 'string' && /^[\da-f]{1,16}$/.test(text);

export const describeDoor = ({ rail, base, key }: Door): unknown => ({
  rail,
  base: base.toString(16),
  key: key.toString(16),
});

function readDoor(details: unknown, rails: number): Door {
  const { rail, base, key } = fieldsOf(details);
  if (!isIndex(rail, rails) || !isWord(base) || !isWord(key)) throw malformed('key');
  return { rail, base: BigInt(`0x${base}`), key: BigInt(`0x${key}`) };
}

/** The keys between us and one peer. Each is a registration with the NICs nearest to its memory. */
export class Keys {
  /** How many times the peer holds each. */
  private readonly held = new Map<Entry, number>();

  constructor(
    private readonly station: Station,
    private readonly destination: Destination,
    private readonly lanes: Lanes,
  ) {}

  pack(allocation: Allocation, access: Access): PackedKey {
    if (allocation.byteLength === 0) return { details: [] };
    const { fabric, cache } = this.station;
    const rails = this.lanes.reachable(fabric.railsNear(allocation));
    if (rails.length === 0)
      throw new HawserError('HAWSER_UNREACHABLE', 'Every NIC that reached the peer has failed.');
    const entry = cache.acquire(allocation, access);
    this.count(entry, 1);
    const release = (): void => {
      this.count(entry, -1);
      cache.release(entry);
    };
    try {
      const details = rails.map((rail) => {
        // The peer chooses which of its own NICs asks.
        if (fabric.traits.knownPeersOnly) this.destination.admit(rail);
        return describeDoor({ ...cache.on(entry, rail), rail: rail.index });
      });
      return { details, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** For the details of a key that the peer has packed. */
  unpack(details: unknown, empty: boolean): Door[] {
    const rails = this.destination.addresses.length;
    if (!Array.isArray(details) || details.length > rails || (details.length === 0 && !empty))
      throw malformed('key');
    return details.map((door) => readDoor(door, rails));
  }

  /** The allocation behind a key of ours, with which the peer may write. */
  writable(doors: unknown): Allocation {
    if (!Array.isArray(doors)) throw malformed('key');
    return this.find(doors).entry.allocation;
  }

  /** Ends such a key at its NIC, so that no write which is on its way lands. Throws if it cannot. */
  end(door: unknown): void {
    const { entry, rail } = this.find([door]);
    if (entry.users > this.held.get(entry)!) {
      const message = 'A write that failed may still land, and other peers share its key.';
      throw new HawserError('HAWSER_PEER_LOST', message);
    }
    this.station.cache.end(entry, rail);
  }

  /** By the first of the doors that has not been ended. */
  private find(doors: readonly unknown[]): { entry: Entry; rail: Rail } {
    const { rails } = this.station.fabric;
    for (const door of doors.map((details) => readDoor(details, rails.length))) {
      const rail = rails[door.rail]!;
      for (const entry of this.held.keys()) {
        if (entry.purpose === 'read-write' && entry.parts.get(rail)?.key === door.key)
          return { entry, rail };
      }
    }
    throw new HawserError('HAWSER_STALE_KEY', 'The peer holds no such key to write with.');
  }

  private count(entry: Entry, change: number): void {
    const count = (this.held.get(entry) ?? 0) + change;
    if (count > 0) this.held.set(entry, count);
    else this.held.delete(entry);
  }
}
