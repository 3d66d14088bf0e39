import type { RemoteAllocation, RemoteKey } from '@hawser/core/provider';
import { CudaAllocation, type Side } from './allocation.js';
import { mappingOrder } from './choices.js';
import { anyGpu, type Gpu, gpus } from './gpus.js';
import type { Key } from './key.js';
import type { Mapping } from './mapping.js';
import type { Entry, MappingCache } from './mapping-cache.js';

/**
 * A hold on a mapping of a peer's memory. Call `release` once for each time that `lease` gave it.
 */
export interface Lease extends Side {
  readonly offset: number;
  readonly gpu: Gpu;
  readonly release: () => void;
}

/** What a key needs of the importer that made it. */
interface KeyImporter {
  readonly cache: MappingCache<Mapping>;
  acquire(key: Key, on: Gpu): Entry<Mapping>;
  withoutFailed(key: Key, order: readonly Gpu[]): readonly Gpu[];
  onMapFailure(key: Key, on: Gpu, cause: unknown, others: readonly Gpu[], local?: Gpu): void;
  forget(key: Key): void;
}

/** A range in a peer's block. */
export class CudaKey implements RemoteKey {
  readonly map: (() => CudaAllocation) | undefined;
  /** Spares the next transfer a lookup, if the cache still has it. */
  private last: Entry<Mapping> | undefined;
  private lastLease: Lease | undefined;

  constructor(
    private readonly importer: KeyImporter,
    private readonly key: Key,
    { byteLength, access }: RemoteAllocation,
    /** The owner's GPU, if it is visible here. */
    private readonly home: Gpu | undefined,
    /** The one mapping that serves every GPU, for a block that has no IPC handle to open. */
    private readonly held: Entry<Mapping> | undefined,
  ) {
    // A GPU has no copy-on-write mapping, so a read-only key cannot be mapped.
    if (access === 'read') return;
    this.map = () => {
      const lease = this.leaseOnFirst([...new Set([home ?? anyGpu(), anyGpu()])]);
      return new CudaAllocation(lease.gpu, lease.handle, lease.offset, byteLength, lease.release);
    };
  }

  /** `local` is the GPU of the transfer's other side, if that has one. */
  lease(local: Gpu | undefined): Lease {
    const { importer, key, home } = this;
    if (local !== undefined && local === home) return this.leaseOn(local);
    return this.leaseOnFirst(importer.withoutFailed(key, mappingOrder(home, local, gpus())), local);
  }

  /**
   * The last transfer's lease, without taking a hold, if it is resident on this GPU and still
   * cached.
   */
  peek(on: Gpu | undefined): Side | undefined {
    const { lastLease: side } = this;
    return this.last?.space && side?.resident && side.gpu === on ? side : undefined;
  }

  release(): void {
    if (this.held === undefined) return;
    this.importer.cache.release(this.held);
    // The driver requires importers of a pool to unmap before the owner frees, and the owner waits
    // only for keys.
    if (this.key.sort === 'pool') this.importer.forget(this.key);
  }

  private leaseOnFirst([on, ...others]: readonly Gpu[], local?: Gpu): Lease {
    try {
      return this.leaseOn(on!);
    } catch (error) {
      this.importer.onMapFailure(this.key, on!, error, others, local);
      return this.leaseOnFirst(others, local);
    }
  }

  private leaseOn(on: Gpu): Lease {
    const { importer, key, held, last } = this;
    if ((held ?? last?.space) && this.lastLease?.gpu === on) {
      importer.cache.share(last!);
      return this.lastLease;
    }
    held?.mapping.allow(on);
    const entry = (this.last = held ? importer.cache.share(held) : importer.acquire(key, on));
    const release = (): void => importer.cache.release(entry);
    const resident = on === this.home && key.sort !== 'managed';
    return (this.lastLease = {
      handle: entry.mapping.memory,
      offset: key.offset,
      gpu: on,
      resident,
      elsewhere: on === this.home ? undefined : key.uuid,
      release,
    });
  }
}
