import type {
  Comparison,
  Context,
  Data,
  Explanation,
  Pending,
  Region,
  TransferOptions,
  WaitOptions,
  Word,
} from '@hawser/core';
import type { ArrayType, Element, TypedArray } from './arguments.js';
import type { Group } from './collectives/group.js';
import { rejected } from './errors.js';
import type { Lifetime } from './lifetime.js';
import { limited, orAbort } from './limits.js';
import { Allocation } from './memory/allocation.js';
import { compareSwap, fetch, type Update, update } from './operations/atomics.js';
import type { TestSetOptions, Values, WaitSetOptions } from './operations/conditions.js';
import { Locks } from './operations/locks.js';
import { map } from './operations/map.js';
import { type PeMessage, type PeSendOptions, receive, send } from './operations/messages.js';
import { putSignal, type SignalArguments } from './operations/signals.js';
import { strided } from './operations/strided.js';
import { get, type Memory, put } from './operations/transfers.js';
import { Waits } from './operations/waits.js';
import { cellOf } from './operations/words.js';
import { checkOpen, type Parts } from './parts.js';
import { Team } from './team.js';

/** Symmetric memory that has elements. */
type Words = TypedArray | Region;
/** The arguments of an atomic update. */
type UpdateArguments<A> = [
  array: A,
  index: number,
  value: Element<A>,
  rank: number,
  options?: WaitOptions,
];
/** The arguments of a strided put or get. Strides count elements. */
type StridedArguments<A> = [
  dest: A,
  source: A,
  destStride: number,
  sourceStride: number,
  count: number,
  rank: number,
  options?: TransferOptions,
];
/** The arguments of a wait on several elements. */
type WaitSetArguments = [
  array: TypedArray,
  comparison: Comparison,
  values: Values,
  options?: WaitSetOptions,
];
/** The arguments of a test of several elements. */
type TestSetArguments = [
  array: TypedArray,
  comparison: Comparison,
  values: Values,
  options?: TestSetOptions,
];

function rejecting<T>(call: () => Promise<unknown>): Promise<T> {
  try {
    return call() as Promise<T>;
  } catch (error) {
    return rejected(error);
  }
}

/**
 * One processing element of a job, and the team of them all. Arguments come in OpenSHMEM's order:
 * destination, source, rank. A symmetric array stands for the same elements on the PE of that rank.
 */
export class Pe extends Team {
  /** For memory that is not symmetric, and for the counters. */
  declare readonly context: Pick<Context, 'allocate' | 'register' | 'wrap' | 'stats'>;
  readonly #parts: Parts;
  readonly #allocation: Allocation;
  readonly #waits: Waits;
  readonly #locks: Locks;
  readonly #lifetime: Lifetime;

  /** @internal */
  constructor(world: Group, lifetime: Lifetime) {
    super(world);
    this.#parts = world.parts;
    this.#lifetime = lifetime;
    // Not enumerable, so that a logged PE is its rank and size.
    Object.defineProperty(this, 'context', { value: world.parts.links.context });
    this.#allocation = new Allocation(this.#parts, world);
    this.#waits = new Waits(this.#parts);
    this.#locks = new Locks(this.#parts);
  }

  /** Collective. Gives a zeroed symmetric array, whose subarrays are symmetric too. */
  async allocate<A extends TypedArray>(Type: ArrayType<A>, length: number): Promise<A> {
    checkOpen(this.#parts);
    return this.#allocation.array(Type, length);
  }

  /** Collective. Gives a zeroed symmetric region, whose subregions are symmetric too. */
  async allocateRegion(
    byteLength: number,
    options?: { readonly memory?: string },
  ): Promise<Region> {
    checkOpen(this.#parts);
    return this.#allocation.region(byteLength, options);
  }

  /** Collective. Completes this PE's operations first. The array's length becomes 0. */
  async free(object: Words): Promise<void> {
    checkOpen(this.#parts);
    return this.#allocation.free(object);
  }

  /**
   * Copies all of the source. When it resolves, the source may be reused. `quiet` waits for the
   * bytes to arrive.
   */
  put(dest: Memory, source: Memory, rank: number, options?: TransferOptions): Promise<void> {
    const { recentPut } = this.#parts;
    if (recentPut.covers(dest, source, rank)) {
      return recentPut.remote!.put(source, recentPut.offset, options);
    }
    try {
      return put(this.#parts, dest, source, rank, options);
    } catch (error) {
      return rejected(error);
    }
  }

  /** Copies all of that PE's source. */
  get(dest: Memory, source: Memory, rank: number, options?: TransferOptions): Promise<void> {
    return rejecting(() => get(this.#parts, dest, source, rank, options));
  }

  /** The source is in use until the next `quiet`, which reports any error. */
  putNbi(dest: Memory, source: Memory, rank: number): void {
    this.#parts.completion.follow(this.put(dest, source, rank));
  }

  /** The destination is filled by the next `quiet`, which reports any error. */
  getNbi(dest: Memory, source: Memory, rank: number): void {
    this.#parts.completion.follow(this.get(dest, source, rank));
  }

  /** `dest[i * destStride] = source[i * sourceStride]`, for each `i` below `count`. */
  putStrided<A extends TypedArray>(...args: StridedArguments<A>): Promise<void> {
    return this.strided('put', args);
  }

  /** Like `putStrided`, from that PE's source. */
  getStrided<A extends TypedArray>(...args: StridedArguments<A>): Promise<void> {
    return this.strided('get', args);
  }

  /** A put, and then an atomic update of `signals[index]`. Whoever sees that can read the data. */
  putSignal(...args: SignalArguments): Promise<void> {
    return rejecting(() => putSignal(this.#parts, ...args));
  }

  /** Like `putSignal`. The source is in use until the next `quiet`, which reports any error. */
  putSignalNbi(...args: SignalArguments): void {
    this.#parts.completion.follow(this.putSignal(...args));
  }

  /** Reads an element atomically. In a region, it is a word of 32 bits. */
  fetch<A extends Words>(
    array: A,
    index: number,
    rank: number,
    options?: WaitOptions,
  ): Promise<Element<A>> {
    return rejecting(() => fetch(this.#parts, cellOf(this.#parts, array, index, 0), rank, options));
  }

  /** Adds to an element atomically. Like every atomic, it gives the element's previous value. */
  fetchAdd<A extends Words>(...args: UpdateArguments<A>): Promise<Element<A>> {
    return this.update('fetchAdd', args);
  }

  /** Like `fetchAdd`, with a bitwise and. */
  fetchAnd<A extends Words>(...args: UpdateArguments<A>): Promise<Element<A>> {
    return this.update('fetchAnd', args);
  }

  /** Like `fetchAdd`, with a bitwise or. */
  fetchOr<A extends Words>(...args: UpdateArguments<A>): Promise<Element<A>> {
    return this.update('fetchOr', args);
  }

  /** Like `fetchAdd`, with a bitwise exclusive or. */
  fetchXor<A extends Words>(...args: UpdateArguments<A>): Promise<Element<A>> {
    return this.update('fetchXor', args);
  }

  /** Replaces the element, and gives its previous value. */
  swap<A extends Words>(...args: UpdateArguments<A>): Promise<Element<A>> {
    return this.update('swap', args);
  }

  /** Stores `value` only if the element has the bits of `expected`. */
  compareSwap<A extends Words>(
    array: A,
    index: number,
    expected: Element<A>,
    value: Element<A>,
    rank: number,
    options?: WaitOptions,
  ): Promise<Element<A>> {
    const parts = this.#parts;
    return rejecting(() =>
      compareSwap(parts, cellOf(parts, array, index, value), expected, value, rank, options),
    );
  }

  /** At each PE, earlier puts and atomics land before later ones, and before later messages. */
  fence(): void {
    this.#parts.completion.fence();
  }

  /** Resolves when every operation that this PE has issued is complete, and visible at its target. */
  async quiet(options?: WaitOptions): Promise<void> {
    const { completion } = this.#parts;
    const drain = async (signal?: AbortSignal): Promise<unknown> =>
      orAbort(Promise.resolve(completion.drain()), signal);
    await (options === undefined ? completion.drain() : limited('quiet', options, drain));
    completion.report();
    checkOpen(this.#parts);
  }

  /** Waits until this PE's own element meets the comparison with `value`, and gives the element. */
  waitUntil<A extends Words>(
    array: A,
    index: number,
    comparison: Comparison,
    value: Word,
    options?: WaitOptions,
  ): Promise<Element<A>> {
    try {
      return this.#waits.until(array, index, comparison, value, options) as Promise<Element<A>>;
    } catch (error) {
      return rejected(error);
    }
  }

  /**
   * Waits for any element to meet the comparison, and gives its index, or -1 if all are excluded.
   */
  waitUntilAny(...args: WaitSetArguments): Promise<number> {
    return this.#waits.any(...args);
  }

  /** Waits for any element to meet the comparison, and gives the indices of all that do. */
  waitUntilSome(...args: WaitSetArguments): Promise<number[]> {
    return this.#waits.some(...args);
  }

  /** Waits for every element that is not excluded to meet the comparison. */
  waitUntilAll(...args: WaitSetArguments): Promise<void> {
    return this.#waits.all(...args);
  }

  /**
   * Whether the element meets the comparison now. It makes no progress, so a loop on it must let
   * the event loop turn.
   */
  test(array: Words, index: number, comparison: Comparison, value: Word): boolean {
    return this.#waits.test(array, index, comparison, value);
  }

  /** Whether every element that is not excluded meets the comparison now. */
  testAll(...args: TestSetArguments): boolean {
    return this.#waits.testSet(...args).all;
  }

  /** The index of an element that meets the comparison now, or -1. */
  testAny(...args: TestSetArguments): number {
    return this.#waits.pick(this.#waits.testSet(...args).met);
  }

  /** The indices of all the elements that meet the comparison now. */
  testSome(...args: TestSetArguments): number[] {
    return this.#waits.testSet(...args).met;
  }

  /** A lock is an integer of 32 or 64 bits that starts as 0. It is first come, first served. */
  lock(array: TypedArray, index = 0, options?: WaitOptions): Promise<void> {
    return this.#locks.lock(array, index, options);
  }

  /** Takes the lock only if it is free, and says whether it did. */
  tryLock(array: TypedArray, index = 0): Promise<boolean> {
    return this.#locks.tryLock(array, index);
  }

  /** Does a `quiet`, and then passes the lock to the next PE that waits. */
  unlock(array: TypedArray, index = 0): Promise<void> {
    return this.#locks.unlock(array, index);
  }

  /** That PE's copy, for plain loads and stores; `undefined` unless memory is shared with it. */
  map<A extends TypedArray>(array: A, rank: number): Promise<A | undefined> {
    return map(this.#parts, array, rank) as Promise<A | undefined>;
  }

  /** Sends a message to the PE of that rank. */
  send(source: Data, rank: number, options?: PeSendOptions): Promise<void> {
    return rejecting(() => send(this.#parts, source, rank, options));
  }

  /** The next message from that PE, or from any. */
  receive(rank?: number, options?: WaitOptions): Promise<PeMessage> {
    return receive(this.#parts, rank, options);
  }

  /** How operations travel to that PE, as `Peer.explain` gives it. It connects if it has not yet. */
  async explain(rank: number): Promise<Explanation> {
    checkOpen(this.#parts);
    return (await this.#parts.links.to(rank).connect()).explain();
  }

  /**
   * Lists the running collectives with the PEs that they wait for, and then the context's pending
   * calls.
   */
  pending(): Pending[] {
    const { watchdog, links } = this.#parts;
    // A PE always accepts connections.
    const others = links.context.pending().filter(({ operation }) => operation !== 'accept');
    return [...watchdog.pending(), ...others];
  }

  /** Ends every PE at once. The job's status is this one. */
  exit(status = 0): never {
    return this.#lifetime.exit(status);
  }

  /** Collective. Completes everything, frees the symmetric memory and leaves the job. */
  finalize(): Promise<void> {
    return this.#lifetime.finalize();
  }

  private update<A extends Words>(name: Update, args: UpdateArguments<A>): Promise<Element<A>> {
    try {
      const cell = cellOf(this.#parts, args[0], args[1], args[2]);
      return update(this.#parts, name, cell, args[2], args[3], args[4]) as Promise<Element<A>>;
    } catch (error) {
      return rejected(error);
    }
  }

  private strided(direction: 'put' | 'get', args: StridedArguments<TypedArray>): Promise<void> {
    const [dest, source, destStride, sourceStride, count, rank, options] = args;
    return rejecting(() =>
      strided(
        this.#parts,
        direction,
        dest,
        source,
        [destStride, sourceStride, count],
        rank,
        options,
      ),
    );
  }
}
