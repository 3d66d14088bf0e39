import { acquire } from '@hawser/core';
import type { Block } from '../memory/heap.js';
import { Spinner } from '../operations/spinner.js';
import type { BarrierFlags, Group } from './group.js';
import { reduceShort } from './reduce-short.js';

/** Each round's flag has a cache line of its own. */
const WORDS_APART = 16;

/**
 * The whole job's barrier, where all PEs share memory. Each round puts the barrier's number into a
 * flag, which is quicker than a message. A PE can be at most one barrier ahead of another, so a
 * waiter needs only to see its flag change.
 */
export class Flags implements BarrierFlags {
  private readonly words: Int32Array;
  private readonly number = new Int32Array(1);
  private previous = 0;
  private readonly spinner: Spinner;

  private constructor(
    private readonly world: Group,
    private readonly block: Block,
  ) {
    this.words = block.segment.region.view(Int32Array, block.offset, block.byteLength / 4);
    this.spinner = new Spinner(world.parts.spinMicroseconds);
  }

  /**
   * Collective, and called before anything is allocated. Either all PEs get flags, or none does.
   */
  static async open(world: Group, oneHost: boolean): Promise<Flags | undefined> {
    if (world.size === 1) return undefined;
    const { heap } = world.parts;
    const block = heap.take(4 * WORDS_APART * Math.ceil(Math.log2(world.size)), 'host', 0);
    await block.segment.zero(block.offset, block.byteLength);
    const neighbour = world.link(world.ahead(1));
    if (oneHost) await neighbour.attach(block.segment);
    const shared = Int32Array.of(Number(oneHost && !!(await block.segment.map(neighbour.rank))));
    await reduceShort(world, shared, shared, 'min');
    return shared[0] ? new Flags(world, block) : undefined;
  }

  begin(): void {
    this.previous = this.number[0]!++;
    acquire();
  }

  raise(round: number, rank: number): Promise<void> {
    const { segment, offset } = this.block;
    const remote = segment.remotes[this.world.link(rank).rank];
    return remote?.put(this.number, offset + 4 * WORDS_APART * round) ?? this.attach(round, rank);
  }

  wait(round: number): Promise<unknown> | undefined {
    const index = WORDS_APART * round;
    if (this.spinner.poll(this.words, index, '!=', this.previous) !== undefined) return undefined;
    return this.block.segment.region.waitUntil(this.block.offset + 4 * index, '!=', this.previous);
  }

  private async attach(round: number, rank: number): Promise<void> {
    await this.world.link(rank).attach(this.block.segment);
    await this.raise(round, rank);
  }
}
