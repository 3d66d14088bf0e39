/**
 * The owner's record of the blocks that one peer has had keys to, and so has handles for. Blocks
 * are compared by identity, so a new allocation at an old address is never mistaken for a known
 * one.
 */
export class Holdings<Block> {
  private readonly keys = new Map<Block, number>();

  constructor(private readonly remember: boolean) {}

  get blocks(): Iterable<Block> {
    return this.keys.keys();
  }

  /** Counts one more key, and says whether that must carry the handle. */
  grant(block: Block): boolean {
    const known = this.keys.get(block);
    this.keys.set(block, (known ?? 0) + 1);
    return known === undefined || !this.remember;
  }

  /** The peer has released one key. It may still have the mapping cached. */
  release(block: Block): void {
    const known = this.keys.get(block);
    if (known !== undefined) this.keys.set(block, known - 1);
  }

  /** The peer may ask for a block's handle only while it has a key to it. */
  hasKey(block: Block): boolean {
    return (this.keys.get(block) ?? 0) > 0;
  }

  forget(block: Block): void {
    this.keys.delete(block);
  }
}
