import { HawserError, type PackedKey, type PeerLink } from '@hawser/core/provider';
import { cudaAddon } from '@hawser/native';
import type { CudaAllocation } from './allocation.js';
import type { Block } from './blocks.js';
import { handleParcel, ipcHandle } from './handles.js';
import { Holdings } from './holdings.js';
import { readSize, writeKey } from './key.js';

export interface OwnerCounters {
  handlesSent: number;
  handlesOmitted: number;
  handleRequests: number;
}

/**
 * A failure is ignored here. A peer in another process then asks for the handle, and gets the
 * error. One in this process needs no handle.
 */
function handleIfAny(block: Block): string | undefined {
  try {
    return ipcHandle(block);
  } catch {
    return undefined;
  }
}

/** Exports this context's GPU memory to one peer. */
export class Owner {
  private readonly holdings: Holdings<Block>;
  private readonly byId = new Map<number, Block>();

  constructor(
    private readonly link: PeerLink,
    remember: boolean,
    private readonly counters: OwnerCounters,
  ) {
    this.holdings = new Holdings(remember);
    link.handle('handle', (details) => {
      const block = this.byId.get(readSize(details, 'id'));
      if (block === undefined || !this.holdings.hasKey(block)) {
        throw new HawserError('HAWSER_STALE_KEY', 'The owner has given no key to that GPU memory.');
      }
      counters.handleRequests++;
      return handleParcel(block, readSize(details, 'first'));
    });
  }

  pack({ block, offset }: CudaAllocation): PackedKey {
    if (block === undefined) {
      throw new HawserError('HAWSER_UNSUPPORTED', "A mapping of a peer's memory cannot be shared.");
    }
    const { id, size } = block;
    const { sort, base, gpu } = block.extent;
    const needed = this.holdings.grant(block);
    this.byId.set(id, block);
    block.watchers.add(this.onFreed);
    const handle = needed && sort === 'ipc' ? handleIfAny(block) : undefined;
    if (sort === 'ipc') this.counters[handle ? 'handlesSent' : 'handlesOmitted']++;
    const process = cudaAddon().cudaProcessName();
    return {
      details: writeKey({ id, uuid: gpu.uuid, base, size, handle, sort, offset, process }),
      release: () => this.holdings.release(block),
    };
  }

  close(): void {
    for (const block of this.holdings.blocks) this.forget(block);
  }

  /**
   * Asks the peer to unmap the block, since the driver frees nothing while a peer has it mapped.
   */
  private readonly onFreed = (block: Block): Promise<unknown> => {
    this.forget(block);
    const details = { id: block.id, base: block.extent.base.toString(16) };
    // A peer that is gone has closed its mappings.
    return this.link.request('freed', details).catch(() => undefined);
  };

  private forget(block: Block): void {
    block.watchers.delete(this.onFreed);
    this.holdings.forget(block);
    this.byId.delete(block.id);
  }
}
