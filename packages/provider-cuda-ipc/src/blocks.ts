import { cudaAddon, type Handle } from '@hawser/native';
import { driver } from './driver.js';
import type { Gpu } from './gpus.js';
import { type Extent, survey } from './survey.js';

/** A range of GPU memory that a peer maps as a whole. It lives while any region lies in it. */
export class Block {
  readonly id: number;
  readonly size: number;
  /** Called when the last region is freed. Each resolves once its peer has closed its mappings. */
  readonly watchers = new Set<(block: Block) => Promise<unknown>>();
  regions = 0;

  constructor(
    readonly extent: Extent,
    readonly memory: Handle<'memory'>,
  ) {
    this.id = cudaAddon().cudaEnrol(memory);
    this.size = cudaAddon().cudaSizeOf(memory);
  }
}

/** One context's blocks. Slices of one allocation share a block, so peers map it once. */
export class Blocks {
  private readonly byIdentity = new Map<string, Block>();

  allocate(on: Gpu, size: number): Block {
    const memory = driver(
      `allocate ${size} bytes on cuda:${on.ordinal}`,
      (native) => native.cudaAllocate(on.handle, size),
      'HAWSER_NO_RESOURCE',
    );
    try {
      return this.hold(new Block(survey(cudaAddon().addressOf(memory), size), memory));
    } catch (error) {
      cudaAddon().release(memory);
      throw error;
    }
  }

  borrow(extent: Extent): Block {
    const known = this.byIdentity.get(extent.identity);
    if (known !== undefined) return this.hold(known);
    const size = extent.sizes.reduce((sum, each) => sum + each);
    return this.hold(
      new Block(extent, cudaAddon().cudaBorrow(extent.gpu.handle, extent.base, size)),
    );
  }

  /**
   * Gives a promise if peers must unmap the block first. CUDA leaves it undefined to free it
   * sooner.
   */
  release(block: Block): Promise<unknown> | undefined {
    if (--block.regions > 0) return undefined;
    this.byIdentity.delete(block.extent.identity);
    const free = (): void => cudaAddon().release(block.memory);
    if (block.watchers.size > 0) {
      return Promise.all([...block.watchers].map((watcher) => watcher(block))).then(free);
    }
    free();
    return undefined;
  }

  private hold(block: Block): Block {
    block.regions++;
    this.byIdentity.set(block.extent.identity, block);
    return block;
  }
}
