import type { Allocation } from '@hawser/core/provider';
import { planOf } from './chunks.js';
import type { Lane } from './lanes.js';
import type { Transfers } from './transfers.js';

const ignore = (): void => undefined;

/**
 * A NIC may acknowledge a write while that is still on its host's bus. A read through the same NIC
 * cannot overtake it, so when one has come back, the bytes can be seen.
 */
export class ReadBack {
  /** One read is in flight on a lane. The writes that end meanwhile share the next. */
  private readonly reads = new Map<Lane, { current: Promise<void>; next?: Promise<void> }>();

  constructor(
    private readonly transfers: Transfers,
    private readonly scratch: () => Allocation,
  ) {}

  /** For writes that have completed: by lane, an offset that one of them wrote to. */
  async confirm(writes: ReadonlyMap<Lane, number>): Promise<void> {
    const reads = [...writes].map(([lane, offset]) => this.behind(lane, offset));
    await Promise.allSettled(reads);
    await Promise.all(reads);
  }

  private behind(lane: Lane, offset: number): Promise<void> {
    const busy = this.reads.get(lane);
    if (busy === undefined) return this.read(lane, offset);
    return (busy.next ??= busy.current.catch(ignore).then(() => this.read(lane, offset)));
  }

  private async read(lane: Lane, sourceOffset: number): Promise<void> {
    const plan = planOf({ targetOffset: 0, sourceOffset, byteLength: 1 });
    const current = this.transfers.start({
      write: false,
      local: this.scratch(),
      lanes: [lane],
      plan,
    });
    const state: { current: Promise<void>; next?: Promise<void> } = { current };
    this.reads.set(lane, state);
    try {
      await current;
    } finally {
      if (state.next === undefined) this.reads.delete(lane);
    }
  }
}
