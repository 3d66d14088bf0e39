import { DONE, HawserError, invalid, outOfRange, type WaitOptions } from '@hawser/core';
import {
  bytesOf,
  checkArray,
  checkAttached,
  checkCount,
  checkRank,
  checkRoom,
  checkSameType,
  type TypedArray,
} from './arguments.js';
import { allToAll, allToAllStrided } from './collectives/all-to-all.js';
import { synchronize } from './collectives/barrier.js';
import { broadcast } from './collectives/broadcast.js';
import { checkReduction, type Reduction } from './collectives/combine.js';
import { collect } from './collectives/gather.js';
import type { Group } from './collectives/group.js';
import { LongReduction } from './collectives/reduce-long.js';
import { reduceShort } from './collectives/reduce-short.js';
import { split, split2d, splitShared, type Stride } from './collectives/split.js';
import { rejected } from './errors.js';
import { limited, orAbort } from './limits.js';
import { checkOpen } from './parts.js';

/** Below this size, a reduction's cost is in its rounds rather than its bytes. */
const LONG_FROM_BYTES = 32 << 10;
/**
 * After a barrier times out, members get as long again to answer a roll call, within these bounds.
 */
const ROLL_CALL_MS = [100, 1000] as const;

/** What `Team.split2d` gives. */
export interface Grid {
  /** This PE's row. */
  readonly x: Team;
  /** This PE's column. */
  readonly y: Team;
}

/**
 * Some PEs, numbered from 0. Every member makes the same collective calls in the same order. A
 * destination is symmetric; a source may be any array of its type, the destination included.
 */
export class Team {
  /** This PE's number in the team, from 0. */
  readonly rank: number;
  /** How many PEs the team has. */
  readonly size: number;
  // Private, so that loggers and JSON cannot reach the keys and addresses behind it.
  readonly #group: Group;
  #destroyed: HawserError | undefined;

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

  /** Waits for every member, like `barrier`, but without the `quiet`. */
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
    await this.#group.run('broadcast', async () => {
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
    await group.run('reduce', async () => {
      if (group.size === 1) bytesOf(target).set(bytesOf(source));
      else if (source.byteLength < LONG_FROM_BYTES)
        await reduceShort(group, target, source, operation);
      else await new LongReduction(group, target, source, operation).run();
    });
  }

  /** Joins the sources, of any lengths, in the order of rank. Gives the number of elements. */
  async collect<Elements extends TypedArray>(dest: Elements, source: Elements): Promise<number> {
    this.checkPair(dest, source);
    return this.#group.run('collect', () => collect(this.#group, dest, source));
  }

  /** The source is `size` equal blocks. Block `j` of member `i` becomes block `i` of member `j`. */
  async allToAll<Elements extends TypedArray>(dest: Elements, source: Elements): Promise<void> {
    const target = this.check(dest, source);
    if (source.length % this.size !== 0) {
      throw invalid(`${source.length} elements do not make ${this.size} equal blocks.`);
    }
    await this.#group.run('allToAll', () =>
      allToAll(this.#group, bytesOf(target), bytesOf(source)),
    );
  }

  /** Like `allToAll`, with blocks of `count` elements that lie a stride apart. Strides count elements. */
  async allToAllStrided<Elements extends TypedArray>(
    dest: Elements,
    source: Elements,
    destStride: number,
    sourceStride: number,
    count: number,
  ): Promise<void> {
    this.checkPair(dest, source);
    const last = checkCount(count, 'count') * this.size - 1;
    checkRoom(last * checkCount(destStride, 'destStride', 1) + 1, dest.length, 'elements');
    const read = last * checkCount(sourceStride, 'sourceStride', 1) + 1;
    if (read > source.length)
      throw outOfRange(`That takes ${read} elements of a source that has ${source.length}.`);
    await this.#group.run('allToAllStrided', () =>
      allToAllStrided(this.#group, dest, source, [destStride, sourceStride, count]),
    );
  }

  /**
   * Every member calls it with the same argument. Those that are not in the new team get
   * `undefined`.
   */
  async split(members: Stride): Promise<Team | undefined> {
    this.checkUsable();
    const group = await this.#group.run('split', () => split(this.#group, members));
    return group && new Team(group);
  }

  /** Lays the members out in rows of `xRange`, of which the last may be short. */
  async split2d(xRange: number): Promise<Grid> {
    this.checkUsable();
    const [x, y] = await this.#group.run('split2d', () => split2d(this.#group, xRange));
    return { x: new Team(x), y: new Team(y) };
  }

  /** Gives each member the team of those whose memory it can `map`, itself included. */
  async splitShared(): Promise<Team> {
    this.checkUsable();
    return new Team(await this.#group.run('splitShared', () => splitShared(this.#group)));
  }

  /** Every member calls it. It resolves when the team's earlier calls have, and later ones reject. */
  async destroy(): Promise<void> {
    const group = this.#group;
    if (group.members.ranks === undefined) throw invalid("The PE's own team ends with finalize.");
    if (this.#destroyed !== undefined) return;
    this.checkUsable();
    this.#destroyed = new HawserError('HAWSER_CLOSED', 'This team has been destroyed.');
    await group.run('destroy', () => DONE);
  }

  /** A member's rank in another team, such as the PE itself; `undefined` if it is not in that. */
  translate(rank: number, other: Team): number | undefined {
    if (!(other instanceof Team)) throw invalid('translate takes a rank, and a team or the PE.');
    return other.#group.rankOf(this.#group.jobRank(checkRank(rank, this.size, 'team')));
  }

  private meet(as: 'barrier' | 'sync', options: WaitOptions | undefined): Promise<void> {
    const group = this.#group;
    const closedError = group.parts.closedError ?? this.#destroyed;
    if (closedError !== undefined) return rejected(closedError);
    if (options === undefined) return synchronize(group, as);
    return this.meetWithin(as, options);
  }

  private async meetWithin(as: 'barrier' | 'sync', options: WaitOptions): Promise<void> {
    const group = this.#group;
    try {
      await limited(as, options, (signal) => orAbort(synchronize(group, as), signal));
    } catch (error) {
      const { code, message } = error as HawserError;
      if (code !== 'HAWSER_TIMEOUT' || !group.busy) throw error;
      const ms = Math.min(Math.max(options.timeout ?? 0, ROLL_CALL_MS[0]), ROLL_CALL_MS[1]);
      const absent = await group.parts.watchdog.rollCall.absentees(group, ms);
      throw new HawserError(code, `${message} It waited for ${absent}.`);
    }
  }

  private checkUsable(): void {
    checkOpen(this.#group.parts);
    if (this.#destroyed !== undefined) throw this.#destroyed;
  }

  private checkPair(dest: TypedArray, source: TypedArray): void {
    const { parts } = this.#group;
    this.checkUsable();
    parts.objects.locate(checkArray(dest, 'The destination'), 'The destination');
    checkSameType(dest, checkArray(source, 'The source'));
    checkAttached(source);
  }

  /** Gives the part of the destination that the source will fill. */
  private check(dest: TypedArray, source: TypedArray): TypedArray {
    this.checkPair(dest, source);
    checkRoom(source.length, dest.length, 'elements');
    return dest.length === source.length ? dest : dest.subarray(0, source.length);
  }
}
