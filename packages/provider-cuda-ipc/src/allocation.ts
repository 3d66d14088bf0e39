import type { Allocation, Descriptor, DeviceAllocation } from '@hawser/core/provider';
import { cudaAddon, type Handle, NativeDescriptor } from '@hawser/native';
import type { Block } from './blocks.js';
import { driver } from './driver.js';
import type { Gpu } from './gpus.js';

/** One end of a copy. */
export interface Side {
  readonly handle: Handle<'memory'>;
  /** From the start of that memory. It is absent for pinned host memory, and so is `gpu`. */
  readonly offset?: number;
  /** The GPU whose kernels can reach it. */
  readonly gpu?: Gpu;
  /** Whether its bytes are known to be on that GPU, and not merely mapped there. */
  readonly resident?: boolean;
  /** The UUID of the GPU that has its bytes, if that is another. */
  readonly elsewhere?: string | undefined;
  /** Ends the lease, where this is a peer's memory. */
  readonly release?: () => void;
}

/** The cast is safe, since core passes only this provider's allocations and staging memory. */
export const sideOf = (allocation: Allocation): Side => allocation as unknown as Side;

/** A range inside one of this process's blocks, or inside a mapping of a peer's. */
export class CudaAllocation implements DeviceAllocation, Side {
  readonly kind = 'cuda';
  readonly device: number;
  readonly pciAddress: string | undefined;
  readonly address: bigint;
  readonly resident: boolean;
  unmapped: Promise<unknown> | undefined;

  constructor(
    readonly gpu: Gpu,
    readonly handle: Handle<'memory'>,
    readonly offset: number,
    readonly byteLength: number,
    readonly free: () => void,
    readonly block?: Block,
  ) {
    this.device = gpu.ordinal;
    this.resident = block !== undefined && block.extent.sort !== 'managed';
    this.pciAddress = gpu.pciAddress;
    this.address = cudaAddon().addressOf(handle) + BigInt(offset);
  }

  dmaBuf(): { descriptor: Descriptor; offset: number } {
    const { descriptor, offset } = driver(
      'make a dma-buf of GPU memory',
      (native) => native.cudaExportDmaBuf(this.handle, this.offset, this.byteLength),
      'HAWSER_UNSUPPORTED',
    );
    return { descriptor: new NativeDescriptor(descriptor), offset };
  }
}
