import type { WaitOptions } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { DONE, ignore, invalid } from '../errors.js';
import { limited, orAbort } from '../limits.js';
import type { Parts } from '../parts.js';
import { compareSwap, update } from './atomics.js';
import { type Cell, cellOf } from './words.js';

interface Lock {
  readonly name: string;
  readonly cell: Cell;
  /** The PE whose copy of the element holds the last rank in line, plus 1. */
  readonly home: number;
}

/** The calls of this PE that want one lock. */
interface Line {
  last: Promise<void>;
  length: number;
  /** Set while one of them holds it. */
  leave: (() => void) | undefined;
}

/**
 * Queue locks after Mellor-Crummey and Scott: one atomic joins the line, and a note from the PE
 * ahead ends the wait. So they are first come, first served, and nobody polls another PE.
 */
export class Locks {
  private readonly lines = new Map<string, Line>();

  constructor(private readonly parts: Parts) {}

  async lock(array: TypedArray, index: number, options: WaitOptions | undefined): Promise<void> {
    const lock = this.find(array, index);
    const enter = (): Promise<boolean> => this.inLine(lock, () => this.join(lock));
    if (options === undefined) return enter().then(ignore);
    await limited('lock', options, (signal) => {
      const entering = enter();
      return orAbort(entering, signal).catch((error: unknown) => {
        // Nobody can leave the middle of the line, so the lock is passed on when it comes.
        entering.then(() => this.release(lock)).catch(ignore);
        throw error;
      });
    });
  }

  async tryLock(array: TypedArray, index: number): Promise<boolean> {
    const lock = this.find(array, index);
    if (this.lines.has(lock.name)) return false;
    return this.inLine(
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

  /** A PE has one place in the job's line, so its own calls take turns at that. */
  private async inLine({ name }: Lock, acquire: () => Promise<boolean>): Promise<boolean> {
    const line = this.lines.get(name) ?? { last: DONE, length: 0, leave: undefined };
    this.lines.set(name, line);
    const ahead = line.last;
    let pass!: () => void;
    line.last = new Promise((resolve) => (pass = resolve));
    line.length++;
    const leave = (): void => {
      if (--line.length === 0) this.lines.delete(name);
      pass();
    };
    let held = false;
    try {
      await ahead;
      return (held = await acquire());
    } finally {
      if (held) line.leave = leave;
      else leave();
    }
  }

  private async join({ name, cell, home }: Lock): Promise<boolean> {
    const { links } = this.parts;
    const ahead = Number(await update(this.parts, 'swap', cell, links.rank + 1, home)) - 1;
    if (ahead === -1) return true;
    if (ahead < 0 || ahead >= links.size)
      throw invalid('A lock must start as 0, and be used for nothing else.');
    await this.tell(ahead, `behind ${name}`);
    await links.notes.take(`yours ${name}`);
    return true;
  }

  private async release(lock: Lock): Promise<void> {
    const { links, completion } = this.parts;
    const line = this.lines.get(lock.name);
    if (line?.leave === undefined) throw invalid(`PE ${links.rank} does not hold that lock.`);
    const { leave } = line;
    line.leave = undefined;
    try {
      await completion.drain();
      if ((await this.replace(lock, links.rank + 1, 0)) === links.rank + 1) return;
      await this.tell(Number(await links.notes.take(`behind ${lock.name}`)), `yours ${lock.name}`);
    } finally {
      leave();
    }
  }

  private async replace({ cell, home }: Lock, expected: number, value: number): Promise<number> {
    return Number(await compareSwap(this.parts, cell, expected, value, home));
  }

  private async tell(rank: number, topic: string): Promise<void> {
    const { links } = this.parts;
    await links.notes.post(await links.to(rank).connect(), topic, String(links.rank));
  }
}
