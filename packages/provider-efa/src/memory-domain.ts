import {
  type Access,
  type Allocation,
  HawserError,
  type MemoryDomain,
  type PackedKey,
  type Parcel,
  type PeerLink,
  type RemoteAllocation,
  type RemoteKey,
} from '@hawser/core/provider';
import { isIndex } from './address.js';
import type { Destination } from './destination.js';
import type { Kinds } from './kinds.js';
import { KINDS } from './register.js';
import type { Station } from './station.js';
import type { Door } from './transfers.js';

export interface EfaKey extends RemoteKey {
  readonly kind: string;
  readonly doors: readonly Door[];
}

/** What packing and unpacking need of a peer's endpoint. */
interface KeyEndpoint {
  readonly station: Station;
  readonly destination: Destination;
}

const isWord = (text: unknown): text is string =>
  typeof text === 'string' && /^[\da-f]{1,16}$/.test(text);

/** A key is a registration with each of the NICs nearest to the memory, which enforce its access. */
export class EfaDomain implements MemoryDomain {
  /** A peer's memory can be reached even where ours of that kind cannot. */
  readonly kinds = KINDS;
  readonly endpoints = new WeakMap<PeerLink, KeyEndpoint>();

  constructor(private readonly records: Kinds) {}

  pack(allocation: Allocation, access: Access, link: PeerLink): PackedKey {
    this.records.checkDirect(allocation.kind);
    if (allocation.byteLength === 0) return { details: [] };
    const {
      station: { fabric, cache },
      destination,
    } = this.endpoints.get(link)!;
    const entry = cache.acquire(allocation, access);
    try {
      const details = fabric.railsNear(allocation).map((rail) => {
        // There a NIC answers only those whom it knows, and the peer chooses which of its own asks.
        if (fabric.name === 'efa-direct')
          destination.addresses.forEach((_, remote) => destination.route(rail, remote));
        const { base, key } = cache.on(entry, rail);
        return { rail: rail.index, base: base.toString(16), key: key.toString(16) };
      });
      return { details, release: () => cache.release(entry) };
    } catch (error) {
      cache.release(entry);
      throw error;
    }
  }

  unpack({ details }: Parcel, { kind, byteLength }: RemoteAllocation, link: PeerLink): EfaKey {
    const rails = this.endpoints.get(link)!.destination.addresses.length;
    const malformed = (): HawserError =>
      new HawserError('HAWSER_PROTOCOL', 'The peer sent a malformed EFA key.');
    if (
      !Array.isArray(details) ||
      details.length > rails ||
      (details.length === 0 && byteLength > 0)
    )
      throw malformed();
    const doors = details.map((door: unknown) => {
      const { rail, base, key } = { ...(door as Record<string, unknown>) };
      if (!isIndex(rail, rails) || !isWord(base) || !isWord(key)) throw malformed();
      return { rail, base: BigInt(`0x${base}`), key: BigInt(`0x${key}`) };
    });
    return { kind, doors, release: () => undefined };
  }
}
