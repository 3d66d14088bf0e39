import { setImmediate } from 'node:timers';
import { type HawserError, ignore, type Region, type RemoteRegion } from '@hawser/core';
import { blockBytes, FreeList } from './free-list.js';

const ZEROED_AT_ONCE = 4 << 20;

/** One registered region, of which every PE has a copy under the same id. */
export class Segment {
  readonly space: FreeList;
  readonly key: string;
  readonly onHost: boolean;
  /** How many of its blocks are taken and not yet given back. */
  blocks = 0;
  /** The other copies that are attached, by rank. */
  readonly remotes: (RemoteRegion | undefined)[] = [];
  private readonly attaching = new Map<number, Promise<RemoteRegion>>();
  private readonly mappings = new Map<number, Promise<Region | undefined>>();
  /** Memory from this offset on has never been handed out, so it is still zero and not resident. */
  private fresh = 0;

  constructor(
    readonly id: number,
    readonly region: Region,
  ) {
    this.space = new FreeList(region.byteLength);
    this.key = region.export();
    this.onHost = region.memory === 'host';
  }

  /** Runs `open` once for each rank, unless it fails. */
  attach(rank: number, open: () => Promise<RemoteRegion>): Promise<RemoteRegion> {
    let attaching = this.attaching.get(rank);
    if (attaching === undefined) {
      attaching = open().then((remote) => (this.remotes[rank] = remote));
      attaching.catch(() => this.attaching.delete(rank));
      this.attaching.set(rank, attaching);
    }
    return attaching;
  }

  /** Maps an attached copy into this process, or gives `undefined` if no transport can. */
  map(rank: number): Promise<Region | undefined> {
    let mapping = this.mappings.get(rank);
    if (mapping === undefined) {
      mapping = this.remotes[rank]!.map().catch((error: unknown) => {
        if ((error as HawserError).code === 'HAWSER_UNSUPPORTED') return undefined;
        this.mappings.delete(rank);
        throw error;
      });
      this.mappings.set(rank, mapping);
    }
    return mapping;
  }

  async zero(offset: number, byteLength: number): Promise<void> {
    const end = offset + blockBytes(byteLength);
    const used = Math.min(end, this.fresh);
    this.fresh = Math.max(this.fresh, end);
    for (let at = offset; at < used; at += ZEROED_AT_ONCE) {
      if (at > offset) await new Promise(setImmediate);
      this.region.view(Uint8Array, at, Math.min(ZEROED_AT_ONCE, used - at)).fill(0);
    }
  }

  /** Call it only once every PE has completed its operations on the segment. */
  async release(): Promise<void> {
    for (const mapping of this.mappings.values()) await (await mapping.catch(ignore))?.free();
    for (const remote of this.attaching.values()) await (await remote.catch(ignore))?.detach();
    await this.region.free();
  }
}
