import { HawserError, type RemoteAllocation, type RemoteKey } from '@hawser/core/provider';
import { CudaAllocation, type Side } from './allocation.js';
import { mappingDevice } from './choices.js';
import { anyGpu, type Gpu, gpu } from './gpus.js';
import type { Key } from './key.js';
import type { Mapping } from './mapping.js';
import type { Entry, MappingCache } from './mapping-cache.js';

/** A peer's memory, which stays mapped until this is released. */
export interface Lease extends Required<Side> {
  readonly release: () => void;
}

/** What a key needs of the importer that made it. */
interface KeyImporter {
  readonly cache: MappingCache<Mapping>;
  acquire(key: Key, on: Gpu): Entry<Mapping>;
  isBarred(key: Key, on: Gpu): boolean;
  bar(key: Key, on: Gpu, reason: HawserError): void;
  forget(key: Key): void;
}

/** A range in a peer's block. */
export class CudaKey implements RemoteKey {
  readonly map: (() => CudaAllocation) | undefined;
  /** Spares the next transfer a lookup, if the cache still has it. */
  private last: Entry<Mapping> | undefined;
  private lastSide: Side | undefined;

  constructor(
    private readonly importer: KeyImporter,
    private readonly key: Key,
    { byteLength, access }: RemoteAllocation,
    /** The owner's GPU, if it is visible here. */
    private readonly home: Gpu | undefined,
    /** The one mapping that serves every GPU, for a block that has no IPC handle to open. */
    private readonly held: Entry<Mapping> | undefined,
  ) {
    // A GPU has no mapping whose stores stay private.
    if (access === 'read') return;
    this.map = () => {
      const lease = this.leaseOn(home ?? anyGpu());
      return new CudaAllocation(lease.gpu, lease.handle, lease.offset, byteLength, lease.release);
    };
  }

  /** `local` is the GPU of the transfer's other side, if that has one. */
  lease(contiguous: boolean, local: Gpu | undefined): Lease {
    const { importer, key, home } = this;
    const wanted = mappingDevice(contiguous, home, local, gpu(0));
    if (home === undefined || home === wanted) return this.leaseOn(wanted);
    if (importer.isBarred(key, wanted)) return this.leaseOn(home);
    try {
      return this.leaseOn(wanted);
    } catch (error) {
      if (!(error instanceof HawserError) || error.code !== 'HAWSER_UNREACHABLE') throw error;
      // From there the copy engine still reaches it, and the driver does the staging.
      importer.bar(key, wanted, error);
      return this.leaseOn(home);
    }
  }

  /** Where the last transfer went, if that is resident on this GPU and `lease` would give it again. */
  peek(on: Gpu | undefined): Side | undefined {
    const { lastSide: side } = this;
    return this.last?.space && side?.resident && side.gpu === on ? side : undefined;
  }

  release(): void {
    if (this.held === undefined) return;
    this.importer.cache.release(this.held);
    // The driver wants importers to let go first, and the owner waits only for its keys.
    if (this.key.sort === 'pool') this.importer.forget(this.key);
  }

  private leaseOn(on: Gpu): Lease {
    const { importer, key, held, last } = this;
    held?.mapping.allow(on);
    const known = held ?? (last?.space && last.mapping.gpu === on ? last : undefined);
    const entry = (this.last = known ? importer.cache.share(known) : importer.acquire(key, on));
    const release = (): void => importer.cache.release(entry);
    const resident = on === this.home && key.sort !== 'managed';
    return (this.lastSide = {
      handle: entry.mapping.memory,
      offset: key.offset,
      gpu: on,
      resident,
      release,
    } as Lease);
  }
}
