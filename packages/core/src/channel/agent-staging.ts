import { clearTimeout, setTimeout } from 'node:timers';
import { type DeviceAccess, HostBlock } from '../memory/block.js';
import type { Span } from '../memory/places.js';
import { Pool } from '../memory/pool.js';
import { STAGING_BYTES } from '../memory/staging.js';
import type { Agent } from '../provider/agent.js';

/** Pinning memory is slow, so buffers outlast the pauses between bursts. */
const KEEP_MS = 10_000;
/** Each copy costs a device more to start than it does the host. */
const DEVICE_BYTES = 2 << 20;
/** How much one transfer keeps in flight, with several connections and with one. */
const WIDE_BYTES = 32 << 20;
const NARROW_BYTES = 8 << 20;

/**
 * One peer's buffers for memory that its agent cannot reach. Those for a device are pinned, so that
 * its engine and the agent's threads use the same pages, and each works on one while the other does on the next.
 */
export class AgentStaging {
  private readonly pools = new Map<DeviceAccess | undefined, Pool<HostBlock>>();
  private timer: NodeJS.Timeout | undefined = undefined;
  private closed = false;

  constructor(private readonly agent: Agent) {}

  /** The size of the buffers for this memory, and how many of them one transfer keeps in flight. */
  shapeFor(near: Span['place']): { byteLength: number; depth: number } {
    const byteLength = near.sort === 'device' ? DEVICE_BYTES : STAGING_BYTES;
    return { byteLength, depth: (this.agent.wide ? WIDE_BYTES : NARROW_BYTES) / byteLength };
  }

  use(near: Span['place'], work: (buffer: HostBlock) => Promise<void>): Promise<void> {
    const access = near.sort === 'device' ? near.access : undefined;
    const device = near.sort === 'device' ? near.allocation : undefined;
    let pool = this.pools.get(access);
    if (pool === undefined) {
      const { byteLength } = this.shapeFor(near);
      const create = (): HostBlock => {
        const pinned = access?.engine.allocateStaging(byteLength, device);
        if (pinned && this.agent.reaches(pinned)) return new HostBlock(pinned, access!.staging);
        pinned?.free();
        return new HostBlock(this.agent.allocate(byteLength));
      };
      this.pools.set(
        access,
        (pool = new Pool(WIDE_BYTES / byteLength, create, (block) => block.release())),
      );
    }
    if (this.closed) pool.close();
    else this.timer = this.timer?.refresh() ?? setTimeout(this.trim, KEEP_MS).unref();
    return pool.use(work);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    for (const pool of this.pools.values()) pool.close();
  }

  private readonly trim = (): void => {
    for (const pool of this.pools.values()) if (!pool.trim()) this.timer!.refresh();
  };
}
