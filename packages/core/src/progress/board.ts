import { HawserError, violation } from '../errors.js';
import type { Descriptor } from '../provider/descriptor.js';
import type { Platform, SharedWords } from '../provider/platform.js';

// A context's board is a page of words that it writes and its local peers read. It tells them,
// without a system call, whether the context sleeps and whether a key still holds.

/**
 * Non-zero while polling has stopped. It differs for each sleep, so a peer sends only one wake-up.
 */
const ASLEEP = 0;
/** The same, for a `waitUntil` that wants to hear of puts. */
const WATCHING = 1;
/** Non-zero if this context forces a memory barrier on its peers when it sets one of those two. */
const PAYS_FOR_BARRIER = 2;
/** Non-zero once the context has closed, so that peers can tell a close from a crash. */
const CLOSED = 3;
/** From here on, a generation for each attachment and a doorbell for each peer. Pages that are never used cost nothing. */
const FIRST_SLOT = 16;
const LENGTH = 1 << 20;
/** How much of a peer's board is viewed until a slot lies beyond. */
const USUAL_LENGTH = 512;

const scratch = new Int32Array(1);

/** A store and then a load, both sequentially consistent, make a full barrier on arm64 too. */
export function memoryBarrier(): void {
  Atomics.store(scratch, 0, 0);
  Atomics.load(scratch, 0);
}

const REORDERS_LOADS = process.arch !== 'x64';

/** Call it after reading a peer's memory. Whatever the peer wrote before that can then be read too. */
export function acquire(): void {
  if (REORDERS_LOADS) memoryBarrier();
}

export class Board {
  readonly descriptor: Descriptor | undefined = undefined;
  private readonly shared: SharedWords | undefined = undefined;
  private words: Int32Array = new Int32Array(FIRST_SLOT);
  private readonly freeSlots: number[] = [];
  /** Kept apart from `freeSlots`: a doorbell is reset, and a generation must never repeat. */
  private readonly freeDoorbells: number[] = [];
  private nextSlot = FIRST_SLOT;
  private epoch = 0;
  /** How many peers read it. Nobody needs a barrier without one. */
  readers = 0;

  constructor(private readonly platform: Platform | undefined) {
    if (platform === undefined) return;
    const shared = platform.createWords(LENGTH);
    this.shared = shared;
    this.descriptor = shared.descriptor;
    this.words = shared.view(LENGTH);
    this.words[PAYS_FOR_BARRIER] = Number(platform.barrierEverywhere());
    this.setAsleep(true);
  }

  setAsleep(asleep: boolean): void {
    this.words[ASLEEP] = asleep ? this.nextEpoch() : 0;
  }

  setWatching(watching: boolean): void {
    // A store that changes nothing would still take the cache line from every peer.
    if (watching) this.words[WATCHING] = this.nextEpoch();
    else if (this.words[WATCHING] !== 0) this.words[WATCHING] = 0;
  }

  /**
   * After this, either a peer sees the flags that were set, or we see what it stored before it read
   * them. That needs a memory barrier on both sides. The side that sleeps forces both, so that a
   * put needs none.
   */
  publish(): void {
    memoryBarrier();
    if (this.readers > 0) this.platform?.barrierEverywhere();
  }

  takeSlot(): { slot: number; generation: number } {
    const slot = this.freeSlots.pop() ?? this.freshSlot();
    return { slot, generation: this.words[slot]! };
  }

  retireSlot(slot: number): void {
    if (slot >= this.words.length) return;
    Atomics.add(this.words, slot, 1);
    this.freeSlots.push(slot);
  }

  /** Gives the slot of a word that tells one peer when we have stopped polling for it. */
  takeDoorbell(): number {
    return this.freeDoorbells.pop() ?? this.freshSlot();
  }

  setParked(doorbell: number, parked: boolean): void {
    this.words[doorbell] = parked ? this.nextEpoch() : 0;
  }

  returnDoorbell(doorbell: number): void {
    this.setParked(doorbell, false);
    this.freeDoorbells.push(doorbell);
  }

  close(): void {
    Atomics.store(this.words, CLOSED, 1);
    this.words = new Int32Array(FIRST_SLOT);
    this.shared?.close();
  }

  private freshSlot(): number {
    if (this.nextSlot < LENGTH) return this.nextSlot++;
    const message = 'Over a million attachments are open on this context. Detach some.';
    throw new HawserError('HAWSER_NO_RESOURCE', message);
  }

  private nextEpoch(): number {
    return (this.epoch = (this.epoch % 0x3fff_ffff) + 1);
  }
}

/** A peer's board, or a blank one where the link cannot pass it. */
export class PeerBoard {
  words: Int32Array = new Int32Array(FIRST_SLOT);
  shared: SharedWords | undefined = undefined;
  /** The word that says whether the peer has stopped polling for us alone. */
  private doorbell = ASLEEP;
  private fenceless = false;
  private rungAsleep = 0;
  private rungWatching = 0;

  constructor(
    private readonly platform: Platform | undefined,
    private readonly ring: () => void,
  ) {}

  open(descriptor: Descriptor, doorbell = ASLEEP): void {
    if (doorbell >= LENGTH) throw violation('a doorbell that is not on its board');
    this.shared = this.platform?.openWords(descriptor, LENGTH);
    if (this.shared === undefined) return;
    this.words = this.shared.view(Math.max(USUAL_LENGTH, doorbell + 1));
    this.doorbell = doorbell;
  }

  /** Words that include this slot, unless the board has no such. */
  wordsWith(slot: number): Int32Array {
    return this.shared?.view(Math.min(slot + 1, LENGTH)) ?? this.words;
  }

  get alive(): boolean {
    return this.shared === undefined || this.shared.hasWriter();
  }

  get closedInOrder(): boolean {
    return this.words[CLOSED] !== 0;
  }

  /** Call after a store that the peer's pollers look for. */
  wakePoller(): void {
    if (!this.fenceless) this.fence();
    const epoch = this.words[this.doorbell]! || this.words[ASLEEP]!;
    if (epoch === 0 ? this.shared !== undefined : epoch === this.rungAsleep) return;
    this.rungAsleep = epoch;
    this.ring();
  }

  /** Call after a store into one of the peer's regions. */
  wakeWatcher(): void {
    if (!this.fenceless) this.fence();
    const epoch = this.words[WATCHING]!;
    if (epoch === 0 || epoch === this.rungWatching) return;
    this.rungWatching = epoch;
    this.ring();
  }

  close(): void {
    this.words = new Int32Array(FIRST_SLOT);
    this.shared?.close();
    this.shared = undefined;
    this.doorbell = ASLEEP;
  }

  private fence(): void {
    memoryBarrier();
    this.fenceless = this.platform?.joinedBarriers === true && this.words[PAYS_FOR_BARRIER] !== 0;
  }
}
