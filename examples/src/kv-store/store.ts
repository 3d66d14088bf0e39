import type { Context, Region, RemoteRegion } from 'hawser';

/** Keeps the KV pages of sequences in host memory, by name. Each layer has a pool of its own. */
export class Store {
  private readonly pools: Region[];
  private readonly vacant: number[];
  private readonly sequences = new Map<string, Uint32Array>();

  constructor(
    context: Context,
    layers: number,
    private readonly pageBytes: number,
    slots: number,
  ) {
    // A pool gets memory, and is pinned, only where pages come to lie.
    this.pools = Array.from({ length: layers }, () => context.allocate(slots * pageBytes));
    this.vacant = Array.from({ length: slots }, (_, slot) => slots - 1 - slot);
  }

  /** Copies those pages of each of a worker's layers into the store. */
  async offload(name: string, layers: readonly RemoteRegion[], from: Uint32Array): Promise<void> {
    if (this.sequences.has(name)) throw new Error(`${name} is in the store already.`);
    if (from.length > this.vacant.length) throw new Error(`The store has no room for ${name}.`);
    const to = Uint32Array.from(this.vacant.splice(this.vacant.length - from.length));
    const pages = { pageBytes: this.pageBytes, from, to };
    // Calls that are made together share their launches.
    await Promise.all(layers.map((layer, i) => layer.getPages(this.pools[i]!, pages)));
    this.sequences.set(name, to);
  }

  /** Copies a sequence to those pages of each of a worker's layers, and forgets it. */
  async restore(name: string, layers: readonly RemoteRegion[], to: Uint32Array): Promise<void> {
    const from = this.sequences.get(name);
    if (from === undefined) throw new Error(`${name} is not in the store.`);
    const pages = { pageBytes: this.pageBytes, from, to };
    await Promise.all(layers.map((layer, i) => layer.putPages(this.pools[i]!, pages)));
    this.sequences.delete(name);
    this.vacant.push(...from);
  }
}
