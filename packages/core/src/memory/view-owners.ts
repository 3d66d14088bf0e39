import type { HostBlock } from './block.js';

/** A place in a block. */
export interface Owner {
  readonly block: HostBlock;
  readonly offset: number;
}

/** By each buffer that a region has handed out: where that buffer starts. */
const owners = new WeakMap<ArrayBufferLike, Owner>();

/** Records that this view, which the application is about to get, starts at `offset` in the block. */
export function recordView(view: Uint8Array, block: HostBlock, offset: number): void {
  owners.set(view.buffer, { block, offset: offset - view.byteOffset });
}

/**
 * The block that a view looks at, and where in it the view starts, if the view came from a region of
 * any context on this thread. An empty view has no owner, and nor has the application's own buffer.
 */
export function ownerOf(view: ArrayBufferView): Owner | undefined {
  const owner = owners.get(view.buffer);
  // The buffer is asked first, since a detached DataView throws when asked for its length.
  if (owner === undefined || view.buffer.byteLength === 0 || view.byteLength === 0)
    return undefined;
  const { block } = owner;
  const offset = owner.offset + view.byteOffset;
  const inside = offset >= 0 && offset + view.byteLength <= block.allocation.byteLength;
  return inside && block.held ? { block, offset } : undefined;
}
