import { type DeviceAllocation, HawserError } from '@hawser/core/provider';
import { cudaAddon, type Handle } from '@hawser/native';
import type { Gpu } from './gpus.js';

/** A range inside one of the driver's allocations: ours, another library's, or a peer's. */
export class CudaAllocation implements DeviceAllocation {
  readonly kind = 'cuda';
  readonly device: number;
  readonly address: bigint;

  constructor(
    readonly gpu: Gpu,
    readonly handle: Handle<'memory'>,
    /** From the base of the driver's allocation. */
    readonly offset: number,
    readonly byteLength: number,
    readonly free = (): void => cudaAddon().release(handle),
  ) {
    this.device = gpu.ordinal;
    this.address = cudaAddon().addressOf(handle) + BigInt(offset);
    const available = cudaAddon().cudaSizeOf(handle) - offset;
    if (byteLength <= available) return;
    free();
    const message = `${byteLength} bytes were named, but the GPU allocation ends after ${available}.`;
    throw new HawserError('HAWSER_OUT_OF_RANGE', message);
  }
}
