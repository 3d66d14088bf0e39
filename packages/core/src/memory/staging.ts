import type { CopyEngine, DeviceAllocation, HostAllocation } from '../provider/memory-kind.js';
import { HostBlock } from './block.js';
import { Pool } from './pool.js';

export const STAGING_BYTES = 1 << 20;
/** How many buffers one transfer keeps in flight. */
export const STAGING_DEPTH = 4;

/** A bounded set of staging buffers, made when first needed. */
export function stagingPool(allocate: (byteLength: number) => HostAllocation): Pool<HostBlock> {
  const pool: Pool<HostBlock> = new Pool(
    2 * STAGING_DEPTH,
    () => new HostBlock(allocate(STAGING_BYTES), pool),
    (block) => block.release(),
  );
  return pool;
}

/** A device kind's staging buffers, with the engine that can often do without them. */
export class DeviceStaging extends Pool<HostBlock> {
  constructor(
    readonly engine: CopyEngine,
    near: DeviceAllocation | undefined,
  ) {
    super(
      2 * STAGING_DEPTH,
      () => new HostBlock(engine.allocateStaging(STAGING_BYTES, near), this),
      (block) => block.release(),
    );
  }
}
