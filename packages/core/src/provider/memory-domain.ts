import type { Allocation, HostAllocation } from './memory-kind.js';
import type { Parcel, PeerLink } from './peer-link.js';

/** What a key lets its holder do. */
export type Access = 'read' | 'read-write';

/** The owner's half of one peer's access to an allocation. */
export interface PackedKey extends Parcel {
  /** Called when the peer no longer has access. Undo any registration. */
  release?(): void;
}

/** What the importer knows of the allocation behind a key. */
export interface RemoteAllocation {
  /** The name of its memory kind. */
  readonly kind: string;
  /** The size of the whole allocation. */
  readonly byteLength: number;
  /** What the key allows. */
  readonly access: Access;
}

/** The importer's half. Core hands it back to the endpoint's put and get. */
export interface RemoteKey {
  /** The whole allocation, mapped here. Core does put, get and atomics on it by itself, and frees it. */
  readonly mapping?: HostAllocation;
  /**
   * A further mapping of the whole allocation, for `RemoteRegion.map`. It outlives this key, and
   * under read-only access its stores stay private. Absent where that cannot be done.
   */
  map?(): Allocation;
  /** Called once, when nothing is in flight. */
  release(): void;
}

/**
 * Makes memory reachable through one iface. If `pack` or `unpack` cannot, it throws a `HawserError`
 * with the reason, and core takes the next route.
 */
export interface MemoryDomain {
  /** The memory kinds that it can pack. */
  readonly kinds: readonly string[];
  /** Opens the allocation to one peer. The parcel goes to that peer's `unpack`. */
  pack(allocation: Allocation, access: Access, link: PeerLink): PackedKey;
  /** The parcel comes from the peer: check it. */
  unpack(parcel: Parcel, remote: RemoteAllocation, link: PeerLink): RemoteKey | Promise<RemoteKey>;
}
