import { DONE, ignore, invalid, type WaitOptions } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { limited, orAbort } from '../limits.js';
import type { Parts } from '../parts.js';
import { compareSwap, update } from './atomics.js';
import { type Cell, cellOf } from './words.js';

interface Lock {
  readonly name: string;
  readonly cell: Cell;
  /**
   * The PE whose copy of the element holds the queue's tail: the last waiter's rank plus 1, or 0.
   */
  readonly home: number;
}

/** This PE's own calls that hold or wait for one lock. */
interface LocalQueue {
  last: Promise<void>;
  length: number;
  /** Lets the next call go on. It is set while one of them holds the lock. */
  leave: (() => void) | undefined;
}

/**
 * Mellor-Crummey and Scott's queue locks. One atomic swap joins the queue, and a note from the PE
 * ahead passes the lock on. So they are first come, first served, and no PE polls another.
 */
export class Locks {
  private readonly queues = new Map<string, LocalQueue>();

  constructor(private readonly parts: Parts) {}

  async lock(array: TypedArray, index: number, options: WaitOptions | undefined): Promise<void> {
    const lock = this.find(array, index);
    const enter = (): Promise<boolean> => this.inLocalQueue(lock, () => this.join(lock));
    if (options === undefined) return enter().then(ignore);
    await limited('lock', options, (signal) => {
      const entering = enter();
      return orAbort(entering, signal).catch((error: unknown) => {
        // A PE cannot leave the middle of the queue, so it releases the lock as soon as it gets it.
        entering.then(() => this.release(lock)).catch(ignore);
        throw error;
      });
    });
  }

  async tryLock(array: TypedArray, index: number): Promise<boolean> {
    const lock = this.find(array, index);
    if (this.queues.has(lock.name)) return false;
    return this.inLocalQueue(
      lock,
      async () => (await this.replace(lock, 0, this.parts.links.rank + 1)) === 0,
    );
  }

  async unlock(array: TypedArray, index: number): Promise<void> {
    await this.release(this.find(array, index));
    this.parts.completion.report();
  }

  private find(array: TypedArray, index: number): Lock {
    const cell = cellOf(this.parts, array, index, 0);
    const { segment, offset, codec } = cell;
    if (!codec.integer) throw invalid('A lock is an element of an array of integers.');
    const home = Math.floor(offset / codec.width) % this.parts.links.size;
    return { name: `${segment.id} ${offset}`, cell, home };
  }

  /** A PE can be in a lock's queue only once, so its own calls take turns. */
  private async inLocalQueue({ name }: Lock, acquire: () => Promise<boolean>): Promise<boolean> {
    const queue = this.queues.get(name) ?? { last: DONE, length: 0, leave: undefined };
    this.queues.set(name, queue);
    const ahead = queue.last;
    let pass!: () => void;
    queue.last = new Promise((resolve) => (pass = resolve));
    queue.length++;
    const leave = (): void => {
      if (--queue.length === 0) this.queues.delete(name);
      pass();
    };
    let held = false;
    try {
      await ahead;
      return (held = await acquire());
    } finally {
      if (held) queue.leave = leave;
      else leave();
    }
  }

  private async join({ name, cell, home }: Lock): Promise<boolean> {
    const { links } = this.parts;
    const ahead = Number(await update(this.parts, 'swap', cell, links.rank + 1, home)) - 1;
    if (ahead === -1) return true;
    if (ahead < 0 || ahead >= links.size)
      throw invalid('A lock must start as 0, and be used for nothing else.');
    await this.notify(ahead, `behind ${name}`);
    await links.notes.take(`yours ${name}`);
    return true;
  }

  private async release(lock: Lock): Promise<void> {
    const { links, completion } = this.parts;
    const queue = this.queues.get(lock.name);
    if (queue?.leave === undefined) throw invalid(`PE ${links.rank} does not hold that lock.`);
    const { leave } = queue;
    queue.leave = undefined;
    try {
      await completion.drain();
      if ((await this.replace(lock, links.rank + 1, 0)) === links.rank + 1) return;
      await this.notify(
        Number(await links.notes.take(`behind ${lock.name}`)),
        `yours ${lock.name}`,
      );
    } finally {
      leave();
    }
  }

  private async replace({ cell, home }: Lock, expected: number, value: number): Promise<number> {
    return Number(await compareSwap(this.parts, cell, expected, value, home));
  }

  private async notify(rank: number, topic: string): Promise<void> {
    const { links } = this.parts;
    await links.notes.post(await links.to(rank).connect(), topic, String(links.rank));
  }
}
