/**
 * The owner's record of the blocks that one peer has been given keys to, and so of the handles that
 * it holds. A block's id belongs to one allocation on one GPU, so a new allocation at an old address
 * is never taken for known.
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

  /** The peer has let go of one key, and may well keep the mapping. */
  release(block: Block): void {
    const known = this.keys.get(block);
    if (known !== undefined) this.keys.set(block, known - 1);
  }

  /** Only then may the peer ask for the handle again. */
  hasKey(block: Block): boolean {
    return (this.keys.get(block) ?? 0) > 0;
  }

  forget(block: Block): void {
    this.keys.delete(block);
  }
}
