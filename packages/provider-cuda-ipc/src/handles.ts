// The owner's answers to a request for a block's handle.
import { HawserError, type Parcel } from '@hawser/core/provider';
import { type CudaAddon, type Handle, NativeDescriptor } from '@hawser/native';
import type { Block } from './blocks.js';
import { driver } from './driver.js';

/** Well under the descriptors that one message can pass, and that a process may have open. */
const CHUNKS_AT_ONCE = 64;

function share<T>(what: string, call: (native: CudaAddon) => T): T {
  return driver(`share ${what}`, call, 'HAWSER_UNSUPPORTED');
}

/** Closes the descriptor in the next microtask, by when core has sent it. */
function lend(handle: Handle<'descriptor'>): NativeDescriptor {
  const descriptor = new NativeDescriptor(handle);
  queueMicrotask(() => descriptor.close());
  return descriptor;
}

export function ipcHandle({ memory }: Block): string {
  return share('GPU memory by an IPC handle', (native) => native.cudaExportIpc(memory)).toString(
    'hex',
  );
}

function chunks({ memory, extent }: Block, first: number): Parcel {
  const sizes = extent.sizes.slice(first, first + CHUNKS_AT_ONCE);
  let offset = extent.sizes.slice(0, first).reduce((sum, size) => sum + size, 0);
  const descriptors = sizes.map((size) => {
    const what = 'VMM memory, which must be created with CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR';
    const descriptor = lend(share(what, (native) => native.cudaExportChunk(memory, offset)));
    offset += size;
    return descriptor;
  });
  return { details: { sizes }, descriptors };
}

function pooled({ memory }: Block): Parcel {
  const { pool, handle } = share(
    'stream-ordered memory, whose pool must be created with CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR',
    (native) => native.cudaExportPooled(memory),
  );
  return { details: { handle: handle.toString('hex') }, descriptors: [lend(pool)] };
}

export function handleParcel(block: Block, firstChunk: number): Parcel {
  switch (block.extent.sort) {
    case 'ipc':
      return { details: { handle: ipcHandle(block) } };
    case 'vmm':
      return chunks(block, firstChunk);
    case 'pool':
      return pooled(block);
    case 'managed':
      throw new HawserError(
        'HAWSER_UNSUPPORTED',
        'The driver cannot share managed memory between processes. Allocate it with cudaMalloc.',
      );
  }
}
