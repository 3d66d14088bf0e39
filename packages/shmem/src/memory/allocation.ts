import { constants } from 'node:buffer';
import { invalid, type Region } from '@hawser/core';
import {
  type ArrayType,
  checkCount,
  type TypedArray,
  typeNameOf,
  typeNames,
} from '../arguments.js';
import { agree, type Claims } from '../collectives/agree.js';
import { synchronize } from '../collectives/barrier.js';
import type { Group } from '../collectives/group.js';
import { reduceShort } from '../collectives/reduce-short.js';
import { show } from '../errors.js';
import type { Links } from '../links/links.js';
import type { Parts } from '../parts.js';
import type { Block } from './heap.js';
import type { SymmetricObject } from './objects.js';
import type { Segment } from './segment.js';

interface Request {
  readonly byteLength: number;
  readonly memory: string;
  readonly Type?: ArrayType;
}

/** The collective calls that make and end symmetric objects. They succeed on all PEs, or on none. */
export class Allocation {
  private lastId = 0;

  constructor(
    private readonly parts: Parts,
    private readonly world: Group,
  ) {}

  async array<Elements extends TypedArray>(
    Type: ArrayType<Elements>,
    length: number,
  ): Promise<Elements> {
    const { view } = await this.allocate(() => {
      const name = (Type as { name?: string } | undefined)?.name ?? '';
      if (!typeNames.includes(name)) {
        throw invalid(
          `allocate takes a typed array's class, such as Float64Array, not ${show(Type)}.`,
        );
      }
      const byteLength = checkCount(length, 'length') * Type.BYTES_PER_ELEMENT;
      return { byteLength, memory: 'host', Type };
    });
    return view as Elements;
  }

  async region(byteLength: number, options: unknown): Promise<Region> {
    const { region } = await this.allocate(() => {
      const { memory = 'host' } = { ...(options as { memory?: unknown } | undefined) };
      if (typeof memory !== 'string' || !['object', 'undefined'].includes(typeof options)) {
        throw invalid(`The options must be such as { memory: 'cuda:0' }, not ${show(options)}.`);
      }
      return { byteLength: checkCount(byteLength, 'byteLength'), memory };
    });
    return region;
  }

  free(data: unknown): Promise<void> {
    const { objects, heap, completion } = this.parts;
    return this.world.run('free', async () => {
      await completion.drain();
      let object!: SymmetricObject;
      await agree(this.world, 'free', (): Claims => {
        const place = objects.locate(data, 'What free was given');
        ({ object } = place);
        if (place.byteLength === object.byteLength) return { 'allocation number': object.id };
        throw invalid('free takes a whole symmetric object, not a part of one.');
      });
      objects.remove(object);
      this.parts.recentPut.forget();
      const regions = [object.region, object.words ?? [], ...object.mapped.values()].flat();
      await Promise.all(regions.map((each) => each.free()));
      await heap.give(object, regions);
    });
  }

  /** Makes freed blocks reusable, once every PE has garbage-collected its arrays on them. */
  private async reclaim(): Promise<void> {
    const { heap } = this.parts;
    const used = heap.stillUsed();
    if (used === undefined) return;
    // Check first that every PE is in `allocate`. A mismatch in the reduction would break the team
    // for good.
    await agree(this.world, 'allocate', () => ({}));
    await reduceShort(this.world, used, used, 'max');
    heap.reuse(used);
  }

  private allocate(read: () => Request): Promise<SymmetricObject> {
    const { objects, heap, completion, links, eager } = this.parts;
    return this.world.run('allocate', async () => {
      const id = ++this.lastId;
      await completion.drain();
      await this.reclaim();
      let block: Block | undefined;
      let object: SymmetricObject | undefined;
      try {
        await agree(this.world, 'allocate', async (): Promise<Claims> => {
          const { byteLength, memory, Type } = read();
          block = heap.take(byteLength, memory, id);
          const { view } = (object = describe(id, block, Type));
          await block.segment.zero(block.offset, byteLength);
          return {
            'size in bytes': byteLength,
            type: Type ? typeNames.indexOf(typeNameOf(view as TypedArray)) : -1,
            'kind of memory': Number(block.segment.onHost),
          };
        });
      } catch (error) {
        await object?.region.free();
        if (block !== undefined) await heap.give(block);
        throw error;
      }
      const { segment } = object!;
      objects.add(object!);
      if (eager && segment.id === id) await attachEverywhere(links, this.world, segment);
      return object!;
    });
  }
}

function describe(id: number, block: Block, Type: ArrayType | undefined): SymmetricObject {
  const { segment, offset, byteLength } = block;
  const region = segment.region.subregion(offset, byteLength);
  const visible = segment.onHost && byteLength <= constants.MAX_LENGTH;
  try {
    const view = Type ? region.view(Type) : visible ? region.bytes : undefined;
    return { ...block, id, region, view, mapped: new Map(), freed: false };
  } catch (error) {
    void region.free();
    throw error;
  }
}

/** For the setting `connect: eager`. After it, no PE needs another's event loop to fetch a key. */
export async function attachEverywhere(
  links: Links,
  world: Group,
  segment: Segment,
): Promise<void> {
  await links.everyone((link) => link.attach(segment));
  await synchronize(world);
}
