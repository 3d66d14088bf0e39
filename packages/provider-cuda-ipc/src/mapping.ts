// The ways to open a peer's block.
import { HawserError, type Parcel } from '@hawser/core/provider';
import { type CudaAddon, cudaAddon, type Handle, handleOf } from '@hawser/native';
import { driver } from './driver.js';
import type { Gpu } from './gpus.js';
import { asSize, field, type Key, malformed, readHandle } from './key.js';

/**
 * Asks the owner for the block's handle, from chunk `first` on. The answer is valid only within
 * `use`.
 */
export type Ask = <T>(first: number, use: (answer: Required<Parcel>) => T) => Promise<T>;

function reach<T>(on: Gpu, call: (native: CudaAddon) => T): T {
  return driver(`map the peer's GPU memory on cuda:${on.ordinal}`, call, 'HAWSER_UNREACHABLE');
}

/** A whole block, and the GPUs whose kernels reach it. */
export class Mapping {
  private readonly reached: Set<Gpu>;

  constructor(
    key: Key,
    readonly memory: Handle<'memory'>,
    readonly gpu: Gpu,
    private readonly grant = (other: Gpu): void =>
      reach(other, (native) => native.cudaAllow(memory, other.handle)),
  ) {
    this.reached = new Set([gpu]);
    if (cudaAddon().cudaSizeOf(memory) >= key.size) return;
    this.close();
    throw malformed('size');
  }

  allow(other: Gpu): void {
    if (this.reached.has(other)) return;
    this.grant(other);
    this.reached.add(other);
  }

  close(): void {
    cudaAddon().release(this.memory);
  }
}

export function openIpc(key: Key, on: Gpu): Mapping {
  const handle = Buffer.from(key.handle!, 'hex');
  return new Mapping(
    key,
    reach(on, (native) => native.cudaImportIpc(on.handle, handle)),
    on,
  );
}

/** The block is this process's own, so `on` is the GPU that has it. */
export function openOwn(key: Key, on: Gpu): Mapping {
  const memory = reach(on, (native) => native.cudaFind(key.id));
  const mapping = new Mapping(key, memory, on, (other) => {
    if (key.sort === 'ipc' && other.reach(on)) return;
    const message = `cuda:${other.ordinal} has no peer access to that memory on cuda:${on.ordinal}.`;
    throw new HawserError('HAWSER_UNREACHABLE', message);
  });
  if (cudaAddon().addressOf(memory) === key.base) return mapping;
  mapping.close();
  throw malformed('base');
}

export function openPooled(key: Key, on: Gpu, ask: Ask): Promise<Mapping> {
  return ask(0, ({ details, descriptors }) => {
    const handle = Buffer.from(readHandle(details), 'hex');
    const pool = handleOf(descriptors[0]);
    return new Mapping(
      key,
      reach(on, (native) => native.cudaImportPooled(on.handle, pool, handle)),
      on,
    );
  });
}

export async function openChunks(key: Key, on: Gpu, ask: Ask): Promise<Mapping> {
  const memory = reach(on, (native) => native.cudaReserve(on.handle, key.size));
  const append = ({ details, descriptors }: Required<Parcel>): number => {
    const sizes = field(details, 'sizes');
    if (!Array.isArray(sizes) || sizes.length === 0) throw malformed('list of chunks');
    sizes.forEach((size, i) =>
      reach(on, (native) =>
        native.cudaAppendChunk(memory, handleOf(descriptors[i]), asSize(size, 'chunk')),
      ),
    );
    return sizes.length;
  };
  try {
    for (let first = 0; cudaAddon().cudaSizeOf(memory) < key.size;)
      first += await ask(first, append);
    reach(on, (native) => native.cudaAllow(memory, on.handle));
    return new Mapping(key, memory, on);
  } catch (error) {
    cudaAddon().release(memory);
    throw error;
  }
}
