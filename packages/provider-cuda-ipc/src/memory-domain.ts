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
import type { CudaAllocation } from './allocation.js';
import { Importer } from './importer.js';
import type { Mapping } from './mapping.js';
import { MappingCache } from './mapping-cache.js';
import { clearNeighbours, setOccupied } from './neighbours.js';
import { Owner } from './owner.js';
import type { Session } from './session.js';

function isAlreadyMapped(error: unknown): boolean {
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return cause?.code === 'CUDA_ERROR_ALREADY_MAPPED';
}

/** A key names a block, which a peer maps whole, and an offset into it. */
export class CudaDomain implements MemoryDomain {
  readonly kinds = ['cuda'];
  private readonly cache: MappingCache<Mapping>;
  private readonly handles = { handlesSent: 0, handlesOmitted: 0, handleRequests: 0 };
  private readonly peers = new WeakMap<PeerLink, { owner: Owner; importer: Importer }>();

  constructor(private readonly session: Session) {
    const { cache, cacheEntries, cacheBytes } = session.settings;
    this.cache = new MappingCache({
      maxEntries: cache ? cacheEntries : 0,
      maxBytes: cache ? cacheBytes : 0,
      close: (mapping) => mapping.close(),
      isConflict: isAlreadyMapped,
      clearOthers: () => clearNeighbours(this.cache),
      onOccupied: (occupied) => setOccupied(this.cache, occupied),
    });
  }

  get counters(): Record<string, number> {
    return { ...this.cache.counters, ...this.handles };
  }

  /** Gives the function to call when the peer is gone. */
  join(link: PeerLink): () => void {
    const owner = new Owner(link, this.session.settings.cache, this.handles);
    const importer = new Importer(link, this.cache, this.session);
    this.peers.set(link, { owner, importer });
    return () => {
      owner.close();
      importer.close();
    };
  }

  pack(allocation: Allocation, _access: Access, link: PeerLink): PackedKey {
    return this.peers.get(link)!.owner.pack(allocation as CudaAllocation);
  }

  unpack(parcel: Parcel, remote: RemoteAllocation, link: PeerLink): Promise<RemoteKey> {
    return this.peers.get(link)!.importer.unpack(parcel, remote);
  }
}
