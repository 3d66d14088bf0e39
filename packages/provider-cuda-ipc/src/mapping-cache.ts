import type { BlockName } from './key.js';
import { type Ranged, RangeMap } from './range-map.js';

export interface CachePolicy<M> {
  /**
   * Both limits are 0 with the cache off. Mappings in use count towards them, and may exceed them.
   */
  readonly maxEntries: number;
  readonly maxBytes: number;
  close(mapping: M): void;
  /** Whether a failure to open says that another mapping is in the way. */
  isConflict(error: unknown): boolean;
  /**
   * Makes the process's other caches close their idle mappings, since all share one address space.
   */
  clearOthers?(): void;
  /** Called when the cache gains its first mapping, and when it loses its last. */
  onOccupied?(occupied: boolean): void;
}

export interface Entry<M> extends Ranged {
  readonly mapping: M;
  readonly name: BlockName;
  users: number;
  /** When it was last released, by the cache's count of releases. */
  lastUsed: number;
  /**
   * The map that it is listed in. Once dropped from that, it stays open only until its users
   * finish.
   */
  space: RangeMap<Entry<M>> | undefined;
}

const endOf = ({ base, size }: BlockName): bigint => base + BigInt(size);

/** If `name` has no handle, only its other fields are compared. */
function isSame(known: BlockName, name: BlockName): boolean {
  const { id, uuid, base, size, handle = known.handle } = name;
  const samePlace = uuid === known.uuid && base === known.base && size === known.size;
  return samePlace && id === known.id && handle === known.handle;
}

/**
 * Mappings of peers' blocks, by owner, the owner's GPU and the GPU that maps. Each is closed once.
 */
export class MappingCache<M> {
  readonly counters = {
    mappingHits: 0,
    mappingMisses: 0,
    staleMappings: 0,
    evictedMappings: 0,
    mappings: 0,
    mappedBytes: 0,
  };
  private readonly owners = new Map<string, Map<string, RangeMap<Entry<M>>>>();
  /**
   * Every entry that has not been dropped. It is unordered, since an LRU list would slow every
   * transfer.
   */
  private readonly entries = new Set<Entry<M>>();
  private releases = 0;

  constructor(private readonly policy: CachePolicy<M>) {}

  /**
   * Gives the block's mappings on every GPU, and drops any other that overlaps it. An owner's GPUs
   * share one address space, so such a mapping is of memory that has been freed.
   */
  currentMappings(owner: string, name: BlockName): Entry<M>[] {
    return this.overlapping(owner, name.base, endOf(name)).filter((entry) => {
      if (isSame(entry.name, name)) return true;
      this.counters.staleMappings++;
      this.drop(entry);
      return false;
    });
  }

  /** Holds the block's mapping on that GPU until `release`, if there is one. */
  find(owner: string, name: BlockName, device: number): Entry<M> | undefined {
    const entry = this.owners.get(owner)?.get(`${name.uuid} ${device}`)?.at(name.base);
    return entry !== undefined && isSame(entry.name, name) ? this.share(entry) : undefined;
  }

  /** One more hold on a mapping that is open. */
  share(entry: Entry<M>): Entry<M> {
    this.counters.mappingHits++;
    entry.users++;
    return entry;
  }

  /** Like `find`, but opens a mapping where there is none. */
  acquire(owner: string, name: BlockName, device: number, open: () => M): Entry<M> {
    const found = this.find(owner, name, device);
    if (found !== undefined) return found;
    this.counters.mappingMisses++;
    const sameBlock = this.currentMappings(owner, name);
    const mapping = this.openWithRemedies(open, [
      () => this.evictIdle(sameBlock),
      () => {
        this.evictIdle(this.allOf(owner));
        this.policy.clearOthers?.();
      },
    ]);
    const space = this.spaceFor(owner, `${name.uuid} ${device}`);
    const entry = {
      mapping,
      name,
      base: name.base,
      end: endOf(name),
      users: 1,
      lastUsed: 0,
      space,
    };
    this.entries.add(entry);
    space.add(entry);
    if (this.counters.mappings++ === 0) this.policy.onOccupied?.(true);
    this.counters.mappedBytes += name.size;
    this.trim();
    return entry;
  }

  release(entry: Entry<M>): void {
    if (--entry.users > 0) return;
    if (entry.space === undefined) return this.close(entry);
    entry.lastUsed = ++this.releases;
    this.trim();
  }

  forget(owner: string, id: number, base: bigint): void {
    for (const entry of this.overlapping(owner, base, base + 1n)) {
      if (entry.name.id === id) this.drop(entry);
    }
  }

  forgetOwner(owner: string): void {
    for (const entry of this.allOf(owner)) this.drop(entry);
    this.owners.delete(owner);
  }

  evictIdle(suspects: readonly Entry<M>[] = [...this.entries]): void {
    for (const entry of suspects) if (entry.users === 0 && entry.space) this.evict(entry);
  }

  /** While another mapping is in the way, applies each remedy in turn and tries again. */
  private openWithRemedies(open: () => M, remedies: readonly (() => void)[]): M {
    for (const remedy of remedies) {
      try {
        return open();
      } catch (error) {
        if (!this.policy.isConflict(error)) throw error;
        remedy();
      }
    }
    return open();
  }

  private spacesOf(owner: string): RangeMap<Entry<M>>[] {
    return [...(this.owners.get(owner)?.values() ?? [])];
  }

  private allOf(owner: string): Entry<M>[] {
    return this.spacesOf(owner).flatMap(({ all }) => all);
  }

  private overlapping(owner: string, base: bigint, end: bigint): Entry<M>[] {
    return this.spacesOf(owner).flatMap((space) => space.overlapping(base, end));
  }

  private spaceFor(owner: string, devices: string): RangeMap<Entry<M>> {
    const spaces = this.owners.get(owner) ?? new Map<string, RangeMap<Entry<M>>>();
    const space = spaces.get(devices) ?? new RangeMap();
    this.owners.set(owner, spaces.set(devices, space));
    return space;
  }

  private trim(): void {
    const { counters, policy } = this;
    while (counters.mappings > policy.maxEntries || counters.mappedBytes > policy.maxBytes) {
      let oldest: Entry<M> | undefined;
      for (const entry of this.entries) {
        if (entry.users === 0 && entry.lastUsed < (oldest?.lastUsed ?? Infinity)) oldest = entry;
      }
      if (oldest === undefined) return;
      this.evict(oldest);
    }
  }

  private evict(entry: Entry<M>): void {
    this.counters.evictedMappings++;
    this.drop(entry);
  }

  private drop(entry: Entry<M>): void {
    entry.space!.delete(entry);
    entry.space = undefined;
    this.entries.delete(entry);
    if (entry.users === 0) this.close(entry);
  }

  private close({ mapping, name }: Entry<M>): void {
    if (--this.counters.mappings === 0) this.policy.onOccupied?.(false);
    this.counters.mappedBytes -= name.size;
    this.policy.close(mapping);
  }
}
