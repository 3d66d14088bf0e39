import { randomUUID } from 'node:crypto';
import type { Block } from './block.js';
import type { NearPlace } from './places.js';
import { BufferAllocation } from './plain-memory.js';
import { ownerOfPart } from './register.js';
import { ownerOf } from './view-owners.js';

/** One allocation, however many mappings of it this thread has, and whoever owns it. */
export class Identity {
  /** Whether the application may hold this memory, as its owner or through `map`. */
  visible = false;

  constructor(readonly id: string) {}
}

/** Where some memory starts, in the block or the buffer that it is part of. */
export interface Position {
  readonly root: object;
  readonly start: number;
}

const byId = new Map<string, WeakRef<Identity>>();
const byRoot = new WeakMap<object, Identity>();
const forgotten = new FinalizationRegistry<string>((id) => {
  if (byId.get(id)?.deref() === undefined) byId.delete(id);
});

/** With no id, it is one that equals no other. */
export function identityNamed(id: string = randomUUID()): Identity {
  let identity = byId.get(id)?.deref();
  if (identity === undefined) {
    byId.set(id, new WeakRef((identity = new Identity(id))));
    forgotten.register(identity, id);
  }
  return identity;
}

/** Notes that memory which the application holds is this allocation. */
export function identify(root: object, identity: Identity): Identity {
  identity.visible = true;
  byRoot.set(root, identity);
  return identity;
}

/** Only memory that has been attached or mapped has one. */
export function identityOf({ root }: Position): Identity | undefined {
  return byRoot.get(root);
}

export function positionOfView(view: ArrayBufferView): Position {
  const owner = ownerOf(view);
  if (owner !== undefined) return { root: owner.block.root, start: owner.offset };
  return { root: view.buffer, start: view.byteOffset };
}

export function positionOf(place: NearPlace): Position {
  if (place.sort === 'view') return positionOfView(place.whole());
  if (place.allocation instanceof BufferAllocation)
    return positionOfView(place.allocation.openView(0, 0));
  const owner = ownerOfPart(place.allocation);
  return { root: (owner?.block ?? place).root, start: owner?.offset ?? 0 };
}

/** What an importer is told, so that it can recognise the block among its own memory. */
export function describeIdentity(block: Block): { identity: string; identityOffset: number } {
  const position = positionOf(block);
  const { id } = identityOf(position) ?? identify(position.root, identityNamed());
  return { identity: id, identityOffset: position.start };
}
