import { type Allocation, HawserError, type Plan } from '@hawser/core/provider';
import type { Failover } from './failover.js';
import type { Door, Lane } from './lanes.js';
import type { FabricKey } from './memory-domain.js';
import type { ConnectionParts } from './parts.js';
import { ReadBack } from './read-back.js';
import { Transfers } from './transfers.js';

export interface MoverParts extends ConnectionParts {
  readonly failover: Failover;
  /** The peer's endpoint, as remote CQ data names it. Absent if it takes none. */
  readonly remoteData: number | undefined;
}

/** Puts and gets to one peer. Each starts again from its first byte if a lane fails under it. */
export class Mover {
  readonly transfers: Transfers;
  private readonly readBack: ReadBack;

  constructor(private readonly parts: MoverParts) {
    const { station, destination } = parts;
    this.transfers = new Transfers(station, destination);
    this.readBack = new ReadBack(this.transfers, () => station.scratch);
  }

  /** Resolves when the bytes can be seen, so that no NIC's later failure puts them in doubt. */
  async put({ doors, kind }: FabricKey, local: Allocation, plan: Plan): Promise<void> {
    const { station, notices, remoteData: id } = this.parts;
    const delivered = kind === 'host' && station.fabric.traits.deliversWrites;
    for (;;) {
      const lanes = this.lanesFor(local, doors);
      const writes = delivered ? undefined : new Map<Lane, number>();
      const notice = { carried: false };
      try {
        await this.transfers.start({
          write: true,
          local,
          lanes,
          plan,
          remoteData: () => {
            notice.carried = id !== undefined && notices.spend();
            return notice.carried ? id : undefined;
          },
          onWrite: writes && ((lane, offset) => writes.set(lane, offset)),
        });
        if (writes !== undefined) await this.readBack.confirm(writes);
        if (!notice.carried) notices.owe();
        return;
      } catch (error) {
        if (notice.carried) notices.refund();
        await this.recover(error as HawserError, lanes, true);
      }
    }
  }

  async get(local: Allocation, doors: readonly Door[], plan: Plan): Promise<void> {
    for (;;) {
      const lanes = this.lanesFor(local, doors);
      try {
        await this.transfers.start({ write: false, local, lanes, plan });
        return;
      } catch (error) {
        await this.recover(error as HawserError, lanes, false);
      }
    }
  }

  /** HAWSER_UNREACHABLE has core do the transfer by its next route. */
  private lanesFor(local: Allocation, doors: readonly Door[]): Lane[] {
    const { station, lanes } = this.parts;
    const chosen = lanes.choose(station.fabric.railsNear(local), doors);
    if (chosen.length > 0 || doors.length === 0) return chosen;
    throw new HawserError('HAWSER_UNREACHABLE', 'Every NIC that reached that memory has failed.');
  }

  /** Resolves if the transfer can start again. */
  private async recover(error: HawserError, lanes: readonly Lane[], wrote: boolean): Promise<void> {
    const { destination, failover, giveUp } = this.parts;
    const lost = lanes.filter((lane) => destination.lossOf(lane) !== undefined);
    if (lost.length === 0) throw error;
    try {
      await failover.settle(lost, wrote);
    } catch (cause) {
      giveUp(error, wrote);
      if (error.code !== 'HAWSER_UNREACHABLE') throw error;
      // With that code, core would do it again.
      throw new HawserError('HAWSER_PEER_LOST', error.message, { cause });
    }
  }
}
