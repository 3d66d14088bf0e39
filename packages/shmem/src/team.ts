import type { WaitOptions } from '@hawser/core';
import {
  bytesOf,
  checkArray,
  checkAttached,
  checkRank,
  checkRoom,
  checkSameType,
  type TypedArray,
} from './arguments.js';
import { allToAll } from './collectives/all-to-all.js';
import { synchronize } from './collectives/barrier.js';
import { broadcast } from './collectives/broadcast.js';
import { checkReduction, type Reduction } from './collectives/combine.js';
import { collect } from './collectives/gather.js';
import type { Group } from './collectives/group.js';
import { LongReduction } from './collectives/reduce-long.js';
import { reduceShort } from './collectives/reduce-short.js';
import { split, type Stride } from './collectives/split.js';
import { invalid, rejected } from './errors.js';
import { limited, orAbort } from './limits.js';
import { checkOpen } from './parts.js';

/** Below this, a reduction's time goes on its rounds rather than on its bytes. */
const LONG_FROM_BYTES = 32 << 10;

/**
 * Some PEs, numbered from 0. Every member makes the same collective calls in the same order. A
 * destination is symmetric; a source may be any array of its type, the destination included.
 */
export class Team {
  /** This PE's number in the team, from 0. */
  readonly rank: number;
  /** How many PEs the team has. */
  readonly size: number;
  // The group leads to keys and addresses, so loggers and JSON must not find it.
  readonly #group: Group;

  /** @internal */
  constructor(group: Group) {
    this.#group = group;
    this.rank = group.rank;
    this.size = group.size;
  }

  /** A `quiet`, then a wait for every member. After a timeout, this PE still counts as arrived. */
  barrier(options?: WaitOptions): Promise<void> {
    return this.meet('barrier', options);
  }

  /** Waits for every member, and completes nothing. */
  sync(options?: WaitOptions): Promise<void> {
    return this.meet('sync', options);
  }

  /** Copies the root's source to every member's destination, the root's too. */
  async broadcast<Elements extends TypedArray>(
    dest: Elements,
    source: Elements,
    root: number,
  ): Promise<void> {
    const bytes = bytesOf(this.check(dest, source));
    checkRank(root, this.size, 'team');
    await this.#group.run(async () => {
      if (root === this.rank) bytes.set(bytesOf(source));
      await broadcast(this.#group, bytes, root);
    });
  }

  /** Combines the sources, element by element. Every member gets the same bits. */
  async reduce<Elements extends TypedArray>(
    dest: Elements,
    source: Elements,
    operation: Reduction,
  ): Promise<void> {
    const group = this.#group;
    const target = this.check(dest, source);
    checkReduction(operation, source);
    await group.run(async () => {
      if (group.size === 1) bytesOf(target).set(bytesOf(source));
      else if (source.byteLength < LONG_FROM_BYTES)
        await reduceShort(group, target, source, operation);
      else await new LongReduction(group, target, source, operation).run();
    });
  }

  /** Joins the sources, of any lengths, in the order of rank. Gives the number of elements. */
  async collect<Elements extends TypedArray>(dest: Elements, source: Elements): Promise<number> {
    this.checkPair(dest, source);
    return this.#group.run(() => collect(this.#group, dest, source));
  }

  /** The source is `size` equal blocks. Block `j` of member `i` becomes block `i` of member `j`. */
  async allToAll<Elements extends TypedArray>(dest: Elements, source: Elements): Promise<void> {
    const target = this.check(dest, source);
    if (source.length % this.size !== 0) {
      throw invalid(`${source.length} elements do not make ${this.size} equal blocks.`);
    }
    await this.#group.run(() => allToAll(this.#group, bytesOf(target), bytesOf(source)));
  }

  /** Every member calls it alike. Those that are not in the new team get `undefined`. */
  async split(members: Stride): Promise<Team | undefined> {
    checkOpen(this.#group.parts);
    const group = await this.#group.run(() => split(this.#group, members));
    return group && new Team(group);
  }

  /** A member's rank in another team, such as the PE itself; `undefined` if it is not in that. */
  translate(rank: number, other: Team): number | undefined {
    if (!(other instanceof Team)) throw invalid('translate takes a rank, and a team or the PE.');
    const { start, stride, size } = other.#group.members;
    const theirs = (this.#group.jobRank(checkRank(rank, this.size, 'team')) - start) / stride;
    return Number.isInteger(theirs) && theirs >= 0 && theirs < size ? Math.abs(theirs) : undefined;
  }

  private meet(as: 'barrier' | 'sync', options: WaitOptions | undefined): Promise<void> {
    const group = this.#group;
    if (group.parts.refusal !== undefined) return rejected(group.parts.refusal);
    if (options === undefined) return synchronize(group, as);
    return limited(as, options, (signal) => orAbort(synchronize(group, as), signal));
  }

  private checkPair(dest: TypedArray, source: TypedArray): void {
    const { parts } = this.#group;
    checkOpen(parts);
    parts.objects.locate(checkArray(dest, 'The destination'), 'The destination');
    checkSameType(dest, checkArray(source, 'The source'));
    checkAttached(source);
  }

  /** Gives as much of the destination as the source fills. */
  private check(dest: TypedArray, source: TypedArray): TypedArray {
    this.checkPair(dest, source);
    checkRoom(source.length, dest.length, 'elements');
    return dest.length === source.length ? dest : dest.subarray(0, source.length);
  }
}
