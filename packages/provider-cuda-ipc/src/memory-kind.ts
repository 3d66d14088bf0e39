import {
  type CopyEngine,
  type DeviceAllocation,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import { cudaAddon, HostMemory } from '@hawser/native';
import { CudaAllocation } from './allocation.js';
import type { Copies } from './copies.js';
import { driver, fromDriver } from './driver.js';
import { anyGpu, type Gpu, gpu, gpus } from './gpus.js';

/**
 * The driver packs smaller allocations into blocks of this size, and a peer maps whole blocks. It
 * would see the neighbours, and could write into memory that had been freed and given out again.
 */
const BLOCK_BYTES = 2 << 20;

const nearest = (near: DeviceAllocation | undefined): Gpu => (near ? gpu(near.device) : anyGpu());

export class CudaMemory implements MemoryKind {
  readonly name = 'cuda';
  readonly engine: CopyEngine;

  constructor(private readonly copies: Copies) {
    this.engine = {
      allocateStaging(byteLength, near) {
        const pinned = driver('pin host memory', (native) =>
          native.cudaAllocatePinned(nearest(near).handle, byteLength),
        );
        return new HostMemory(pinned, byteLength);
      },
      copy: (target, source, plan) => copies.copy(target, source, plan),
      async waitForStream(stream, near) {
        try {
          await cudaAddon().cudaWaitForStream(nearest(near).handle, stream);
        } catch (error) {
          throw fromDriver(error, 'wait for that stream', 'HAWSER_INVALID_ARGUMENT');
        }
      },
    };
  }

  allocate(byteLength: number, ordinal: number): CudaAllocation {
    const on = gpu(ordinal);
    const rounded = Math.max(1, Math.ceil(byteLength / BLOCK_BYTES)) * BLOCK_BYTES;
    const memory = driver(
      `allocate ${byteLength} bytes on cuda:${ordinal}`,
      (native) => native.cudaAllocate(on.handle, rounded),
      'HAWSER_NO_RESOURCE',
    );
    return new CudaAllocation(on, memory, 0, byteLength);
  }

  wrap(address: bigint, byteLength: number, ordinal: number | undefined): CudaAllocation {
    gpus();
    const doing = 'find GPU memory at that address';
    const on = gpu(
      driver(doing, (native) => native.cudaLocate(address), 'HAWSER_INVALID_ARGUMENT'),
    );
    if (on.ordinal !== (ordinal ?? on.ordinal)) {
      throw new HawserError('HAWSER_INVALID_ARGUMENT', `That address is on cuda:${on.ordinal}.`);
    }
    const memory = driver(
      doing,
      (native) => native.cudaWrap(on.handle, address),
      'HAWSER_INVALID_ARGUMENT',
    );
    return new CudaAllocation(
      on,
      memory,
      Number(address - cudaAddon().addressOf(memory)),
      byteLength,
    );
  }

  close(): void {
    this.copies.close();
  }
}
