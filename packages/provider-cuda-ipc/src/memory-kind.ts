import {
  type CopyEngine,
  type DeviceAllocation,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import { type Handle, HostMemory } from '@hawser/native';
import { CudaAllocation, sideOf } from './allocation.js';
import { type Block, Blocks } from './blocks.js';
import { asUnreachable, driver } from './driver.js';
import { anyGpu, type Gpu, gpu } from './gpus.js';
import { Marks } from './marks.js';
import type { Session } from './session.js';
import { survey } from './survey.js';

/**
 * The driver packs smaller allocations into blocks of this size, and a peer maps whole blocks.
 * Without rounding up, it could read its neighbours, and write into memory that had been freed and
 * reused.
 */
const BLOCK_BYTES = 2 << 20;

const nearest = (near: DeviceAllocation | undefined): Gpu => (near ? gpu(near.device) : anyGpu());

/** If no CUDA context can be made, core reaches the peer's GPU memory by another route. */
function contextForCopies(on: Gpu): Handle<'device'> {
  try {
    return on.handle;
  } catch (error) {
    throw asUnreachable(error);
  }
}

export class CudaMemory implements MemoryKind {
  readonly name = 'cuda';
  readonly engine: CopyEngine;
  private readonly blocks = new Blocks();
  private readonly marks: Marks;

  constructor(private readonly session: Session) {
    const marks = (this.marks = new Marks(session.progress, session.settings.spin));
    this.engine = {
      allocateStaging(byteLength, near) {
        const device = contextForCopies(nearest(near));
        const pinned = driver('pin host memory', (native) =>
          native.cudaAllocatePinned(device, byteLength),
        );
        return new HostMemory(pinned, byteLength);
      },
      async copy(target, source, plan) {
        await session.copies.copy(sideOf(target), sideOf(source), [plan], false);
      },
      async copyRanges(target, source, plans) {
        await session.copies.copy(sideOf(target), sideOf(source), plans, false);
      },
      pin: (host, plans, side, near) => session.pins.pin(host, plans, side, nearest(near)),
      waitForStream: (stream, near) =>
        marks.wait('stream', (native) => native.cudaMarkStream(nearest(near).handle, stream)),
      waitForEvent: (event, near) =>
        marks.wait('event', (native) => native.cudaMarkEvent(nearest(near).handle, event)),
    };
  }

  allocate(byteLength: number, ordinal: number): CudaAllocation {
    const rounded = Math.max(1, Math.ceil(byteLength / BLOCK_BYTES)) * BLOCK_BYTES;
    return this.slice(this.blocks.allocate(gpu(ordinal), rounded), 0, byteLength);
  }

  wrap(address: bigint, byteLength: number, ordinal: number | undefined): CudaAllocation {
    const extent = survey(address, byteLength);
    const found = extent.gpu.ordinal;
    if (found !== (ordinal ?? found)) {
      throw new HawserError('HAWSER_INVALID_ARGUMENT', `That address is on cuda:${found}.`);
    }
    return this.slice(this.blocks.borrow(extent), Number(address - extent.base), byteLength);
  }

  close(): void {
    this.marks.close();
    this.session.copies.close();
    this.session.pins.close();
  }

  private slice(block: Block, offset: number, byteLength: number): CudaAllocation {
    const free = (): void => {
      allocation.unmapped = this.blocks.release(block);
    };
    const allocation = new CudaAllocation(
      block.extent.gpu,
      block.memory,
      offset,
      byteLength,
      free,
      block,
    );
    return allocation;
  }
}
