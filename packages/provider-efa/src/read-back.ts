import type { Allocation } from '@hawser/core/provider';
import type { Door, Transfers } from './transfers.js';

/**
 * A NIC acknowledges a write to a device while it may still be on the bus. A read through the same
 * NIC cannot overtake it, so when one has come back, a kernel sees the bytes.
 */
export class ReadBack {
  /** The last offset written through each door since it was last read. */
  private written = new Map<Door, number>();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly transfers: Transfers,
    private readonly scratch: () => Allocation,
  ) {}

  /** For writes that have been delivered. */
  add(writes: ReadonlyMap<Door, number>): void {
    for (const [door, offset] of writes) this.written.set(door, offset);
  }

  async flush(): Promise<void> {
    if (this.written.size > 0) {
      const reads = [...this.written].map(([door, sourceOffset]) => {
        const plan = {
          count: 1,
          pieceBytes: 1,
          sourceOffset,
          targetOffset: 0,
          sourcePages: undefined,
          targetPages: undefined,
        };
        return this.transfers.start({ write: false, local: this.scratch(), doors: [door], plan });
      });
      this.written = new Map();
      this.latest = Promise.all([this.latest, ...reads]).then(() => undefined);
    }
    await this.latest;
  }
}
