import type {
  Access,
  Allocation,
  MemoryDomain,
  PackedKey,
  Parcel,
  PeerLink,
  RemoteAllocation,
  RemoteKey,
} from '@hawser/core/provider';
import type { Keys } from './keys.js';
import type { Kinds } from './kinds.js';
import type { Door } from './lanes.js';

export interface FabricKey extends RemoteKey {
  readonly kind: string;
  readonly doors: readonly Door[];
}

export class FabricDomain implements MemoryDomain {
  readonly endpoints = new WeakMap<PeerLink, { readonly keys: Keys }>();

  constructor(
    /** A peer's memory can be reached even where ours of that kind cannot. */
    readonly kinds: readonly string[],
    private readonly records: Kinds,
  ) {}

  pack(allocation: Allocation, access: Access, link: PeerLink): PackedKey {
    this.records.checkDirect(allocation.kind);
    return this.endpoints.get(link)!.keys.pack(allocation, access);
  }

  unpack({ details }: Parcel, { kind, byteLength }: RemoteAllocation, link: PeerLink): FabricKey {
    const doors = this.endpoints.get(link)!.keys.unpack(details, byteLength === 0);
    return { kind, doors, release: () => undefined };
  }
}
