import { randomUUID } from 'node:crypto';
import type { Block } from './block.js';

/** One allocation, however many mappings of it this thread has, and whoever owns it. */
export class Identity {
  /** Whether the application may hold this memory, as its owner or through `map`. */
  visible = false;

  constructor(readonly id: string) {}
}

const byId = new Map<string, WeakRef<Identity>>();
const byBlock = new WeakMap<Block, Identity>();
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

/** Notes that a block which the application holds is this allocation. */
export function identify(block: Block, identity: Identity): Identity {
  identity.visible = true;
  byBlock.set(block, identity);
  return identity;
}

export function identityOf(block: Block): Identity {
  return byBlock.get(block) ?? identify(block, identityNamed());
}

export function isAllocation(block: Block, identity: Identity): boolean {
  return byBlock.get(block) === identity;
}
