import { type Block, type DeviceBlock, type HostBlock, isStaging } from '../memory/block.js';
import type { ListPlace, NearPlace } from '../memory/places.js';
import type { Pool } from '../memory/pool.js';
import type { Guard } from '../progress/cancellation.js';
import type { Outcome, Plan } from '../provider/plan.js';

/** Memory that something else must move bytes to and from: a device's, or a peer's. */
export interface Port {
  readonly sort: 'port';
  /** Buffers that it accepts, for memory that it does not. */
  readonly staging: Pool<HostBlock>;
  accepts(near: NearPlace): boolean;
  write(source: NearPlace, plan: Plan, guard: Guard): Promise<void>;
  read(target: NearPlace, plan: Plan, guard: Guard): Promise<void>;
  /** Whether those below serve for this memory. */
  takesRanges?(near: NearPlace): boolean;
  writeRanges?(source: Block, plans: readonly Plan[], guard: Guard): Promise<void>;
  readRanges?(target: Block, plans: readonly Plan[], guard: Guard): Promise<void>;
  /** Starts at once or not at all, and checks nothing. With `others`, more calls may follow it. */
  moveAlone?(write: boolean, near: DeviceBlock, plan: Plan, others?: boolean): Outcome;
}

export type Place = NearPlace | ListPlace | Port;

/** Reaches a block of device memory through its kind's copy engine. */
export function devicePort(block: DeviceBlock): Port {
  const { engine, staging } = block.access;
  const copy = async (to: Block, from: Block, plan: Plan, guard: Guard): Promise<void> => {
    guard.check();
    await guard.borrow(engine.copy(to.allocation, from.allocation, plan));
  };
  const copyRanges = async (
    to: Block,
    from: Block,
    plans: readonly Plan[],
    guard: Guard,
  ): Promise<void> => {
    guard.check();
    await guard.borrow(engine.copyRanges!(to.allocation, from.allocation, plans));
  };
  const accepts = (near: NearPlace): boolean =>
    near.kind === block.kind || isStaging(near, staging);
  return {
    sort: 'port',
    staging,
    accepts,
    takesRanges: (near) => engine.copyRanges !== undefined && accepts(near),
    writeRanges: (source, plans, guard) => copyRanges(block, source, plans, guard),
    readRanges: (target, plans, guard) => copyRanges(target, block, plans, guard),
    write: (source, plan, guard) => copy(block, source as Block, plan, guard),
    read: (target, plan, guard) => copy(target as Block, block, plan, guard),
  };
}
