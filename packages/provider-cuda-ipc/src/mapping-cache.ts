/** Opens each thing once, and closes it with its last user. */
export class MappingCache<Mapping> {
  readonly counters = { mappingHits: 0, mappingMisses: 0, mappings: 0 };
  private readonly entries = new Map<string, { readonly mapping: Mapping; users: number }>();

  constructor(private readonly close: (mapping: Mapping) => void) {}

  acquire(key: string, open: () => Mapping): { mapping: Mapping; release: () => void } {
    const known = this.entries.get(key);
    const entry = known ?? { mapping: open(), users: 0 };
    this.counters[known ? 'mappingHits' : 'mappingMisses']++;
    this.counters.mappings = this.entries.set(key, entry).size;
    entry.users++;
    const release = (): void => {
      if (--entry.users > 0) return;
      this.entries.delete(key);
      this.counters.mappings = this.entries.size;
      this.close(entry.mapping);
    };
    return { mapping: entry.mapping, release };
  }
}
