import { HostBlock } from '../memory/block.js';
import type { NearPlace } from '../memory/places.js';
import { DeviceStaging } from '../memory/staging.js';
import type { Guard } from '../progress/cancellation.js';
import type { DeviceAllocation, PinnedMemory } from '../provider/memory-kind.js';
import type { Plan } from '../provider/plan.js';
import type { Port } from './port.js';

/** A transfer between this process's memory and a port. */
export interface Crossing {
  readonly port: Port;
  readonly near: NearPlace;
  /** Whether the bytes go to the port. */
  readonly outward: boolean;
  /** What the port leads to, if that is a device's memory in this process. */
  readonly device: DeviceAllocation | undefined;
}

/**
 * For a near side that the port does not accept. If that can be pinned, `move` gets a crossing that
 * it does accept. Otherwise `move` gets the same one, and must stage it.
 */
export function withPinning(
  crossing: Crossing,
  plans: readonly Plan[],
  guard: Guard,
  move: (crossing: Crossing) => Promise<void>,
): Promise<void> {
  const { port, near } = crossing;
  const { staging } = port;
  const pinnable =
    near.sort === 'host' && staging instanceof DeviceStaging && staging.engine.pin !== undefined;
  return pinnable ? whilePinned(crossing, near, staging, plans, guard, move) : move(crossing);
}

async function whilePinned(
  crossing: Crossing,
  block: HostBlock,
  staging: DeviceStaging,
  plans: readonly Plan[],
  guard: Guard,
  move: (crossing: Crossing) => Promise<void>,
): Promise<void> {
  guard.check();
  const { port, outward, device } = crossing;
  let pinned: PinnedMemory | undefined;
  // An operation that is cancelled meanwhile lets go of its memory at once.
  block.hold();
  try {
    const side = outward ? 'source' : 'target';
    const found = staging.engine.pin!(block.allocation, plans, side, device);
    // Memory that is pinned already goes within this call.
    pinned = found instanceof Promise ? await found : found;
    guard.check();
    const near = pinned ? new HostBlock(pinned.allocation, staging, true) : block;
    await move({ port, near, outward, device });
  } finally {
    pinned?.release();
    block.release();
  }
}
