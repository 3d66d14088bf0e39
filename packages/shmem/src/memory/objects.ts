import { HawserError, ignore, invalid, outOfRange, type Region } from '@hawser/core';
import { isRegion } from '../arguments.js';
import { show } from '../errors.js';
import type { Block } from './heap.js';
import type { Segment } from './segment.js';

/** What one collective allocation made. Its id is the same on every PE. */
export interface SymmetricObject extends Block {
  readonly id: number;
  readonly region: Region;
  /**
   * A view of the whole object, unless it is too long for one or on a device. It is dropped on
   * `free`.
   */
  view: ArrayBufferView | undefined;
  /** Parts of other PEs' copies that `map` has handed out, by rank. */
  readonly mapped: Map<number, Region>;
  /** The object with its padding, once a wait has needed whole words. */
  words?: Region;
  freed: boolean;
}

/** Where an array or a region lies. The offset counts from the start of the segment. */
export interface Place {
  readonly object: SymmetricObject;
  readonly segment: Segment;
  readonly offset: number;
  readonly byteLength: number;
}

const REMEMBERED = 4;

function placeIn(object: SymmetricObject, start: number, byteLength: number): Place {
  if (start + byteLength > object.byteLength) {
    throw outOfRange(
      `That range ends past the ${object.byteLength} bytes of its symmetric object.`,
    );
  }
  return { object, segment: object.segment, offset: object.offset + start, byteLength };
}

/** Finds the symmetric object that an array or a region lies in. */
export class Objects {
  /** Each object has a buffer of its own, unless the addon is missing. */
  private readonly byBuffer = new Map<ArrayBufferLike, SymmetricObject[]>();
  private readonly all = new Set<SymmetricObject>();
  private readonly regions = new WeakMap<Region, Place>();
  // A cache of recent look-ups. Reading a view's `buffer` calls into the runtime, and costs as much
  // as a small put.
  private readonly recent: unknown[] = Array.from({ length: REMEMBERED }, () => this);
  private readonly recentPlaces: Place[] = [];
  private oldest = 0;

  add(object: SymmetricObject): void {
    this.all.add(object);
    this.regions.set(object.region, placeIn(object, 0, object.byteLength));
    const buffer = object.view?.buffer;
    if (buffer) this.byBuffer.set(buffer, [...(this.byBuffer.get(buffer) ?? []), object]);
  }

  remove(object: SymmetricObject): void {
    object.freed = true;
    this.all.delete(object);
    this.recent.fill(this);
    const buffer = object.view?.buffer;
    object.view = undefined;
    if (buffer === undefined) return;
    const others = this.byBuffer.get(buffer)!.filter((other) => other !== object);
    if (others.length > 0) this.byBuffer.set(buffer, others);
    else this.byBuffer.delete(buffer);
  }

  locate(data: unknown, name: string): Place {
    const { recent } = this;
    for (let i = 0; i < REMEMBERED; i++) if (recent[i] === data) return this.recentPlaces[i]!;
    const place = this.find(data);
    if (place !== undefined) {
      this.oldest = (this.oldest + 1) % REMEMBERED;
      recent[this.oldest] = data;
      return (this.recentPlaces[this.oldest] = place);
    }
    if (!ArrayBuffer.isView(data) && !isRegion(data)) {
      throw invalid(`${name} must be a symmetric typed array or Region, not ${show(data)}.`);
    }
    throw new HawserError(
      'HAWSER_NOT_SYMMETRIC',
      `${name} is not symmetric: it does not come from allocate or allocateRegion, or it has been freed.`,
    );
  }

  find(data: unknown): Place | undefined {
    if (!ArrayBuffer.isView(data)) return isRegion(data) ? this.findRegion(data) : undefined;
    const candidates = this.byBuffer.get(data.buffer);
    if (candidates === undefined) return undefined;
    const { byteOffset, byteLength } = data;
    for (const object of candidates) {
      const start = byteOffset - object.view!.byteOffset;
      if (start < 0 || start > object.byteLength - Math.min(1, byteLength)) continue;
      return placeIn(object, start, byteLength);
    }
    return undefined;
  }

  private findRegion(region: Region): Place | undefined {
    const place = this.regions.get(region) ?? this.findSubregion(region);
    if (place === undefined || place.object.freed) return undefined;
    this.regions.set(region, place);
    return place;
  }

  private findSubregion(region: Region): Place | undefined {
    try {
      // This throws for a freed region, whose address may belong to another object by now.
      region.subregion(0, 0).free().catch(ignore);
    } catch {
      return undefined;
    }
    for (const object of this.all) {
      if (object.region.memory !== region.memory) continue;
      const start = Number(region.address - object.region.address);
      if (start < 0 || start > object.byteLength - Math.min(1, region.byteLength)) continue;
      return placeIn(object, start, region.byteLength);
    }
    return undefined;
  }
}
