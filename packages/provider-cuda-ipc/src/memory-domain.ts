import {
  type Allocation,
  HawserError,
  type MemoryDomain,
  type PackedKey,
  type Parcel,
  type PeerLink,
  type RemoteAllocation,
  type RemoteKey,
} from '@hawser/core/provider';
import { cudaAddon, type Handle } from '@hawser/native';
import { CudaAllocation } from './allocation.js';
import { driver } from './driver.js';
import { anyGpu, gpus } from './gpus.js';
import { MappingCache } from './mapping-cache.js';

export interface CudaKey extends RemoteKey {
  readonly allocation: CudaAllocation;
}

/** The driver reuses addresses, and may reuse handles. An id is never used again. */
const ids = new WeakMap<Allocation, number>();
let lastId = 0;

/** A key is an IPC handle, which names a whole allocation of the driver's, and an offset into it. */
export class CudaDomain implements MemoryDomain {
  readonly kinds = ['cuda'];
  readonly cache = new MappingCache<Handle<'memory'>>((memory) => cudaAddon().release(memory));

  pack(allocation: Allocation): PackedKey {
    const { handle, offset, gpu } = allocation as CudaAllocation;
    const ipc = driver(
      'make an IPC handle',
      (native) => native.cudaExport(handle),
      'HAWSER_UNSUPPORTED',
    );
    if (!ids.has(allocation)) ids.set(allocation, ++lastId);
    return {
      details: { id: ids.get(allocation), ipc: ipc.toString('hex'), uuid: gpu.uuid, offset },
    };
  }

  unpack({ details }: Parcel, { byteLength, access }: RemoteAllocation, link: PeerLink): CudaKey {
    const { id, ipc, uuid, offset } = { ...(details as Record<string, unknown>) };
    if (
      typeof id !== 'number' ||
      typeof ipc !== 'string' ||
      typeof offset !== 'number' ||
      !Number.isSafeInteger(offset) ||
      offset < 0
    ) {
      throw new HawserError('HAWSER_PROTOCOL', 'The peer sent a malformed CUDA key.');
    }
    const on = gpus().find((each) => each.uuid === uuid) ?? anyGpu();
    const open = (): Handle<'memory'> =>
      driver(
        "open the peer's GPU memory",
        (native) => native.cudaImport(on.handle, Buffer.from(ipc, 'hex')),
        'HAWSER_UNSUPPORTED',
      );
    const map = (): CudaAllocation => {
      const { mapping, release } = this.cache.acquire(`${link.incarnation} ${id} ${ipc}`, open);
      return new CudaAllocation(on, mapping, offset, byteLength, release);
    };
    const allocation = map();
    // A GPU has no mapping whose stores stay private.
    return { allocation, map: access === 'read-write' ? map : undefined, release: allocation.free };
  }
}
