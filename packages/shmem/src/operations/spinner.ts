import { performance } from 'node:perf_hooks';
import { setImmediate as turn } from 'node:timers/promises';
import type { Comparison, Word } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { acquire, holds } from './conditions.js';

const LONGEST_SPIN_MICROSECONDS = 5;
const POLLS_BETWEEN_LOOKS = 512;
const MAX_PAUSE = 256;
const WAITS_BETWEEN_LOOKS = 64;
const LONGEST_HOLD_MS = 1;

/**
 * Polls briefly before a wait goes to core, whose own wait costs more than a put takes to cross
 * between cores. That is in vain if the writer needs this core or this event loop, so each miss
 * doubles the number of waits that only look once.
 */
export class Spinner {
  private readonly spinMs: number;
  private pause = 0;
  private pauseLeft = 0;
  private hits = 0;
  private heldSince: number | undefined;

  constructor(microseconds: number) {
    this.spinMs = Math.min(microseconds, LONGEST_SPIN_MICROSECONDS) / 1000;
  }

  /** Gives the element, if it soon meets the condition. */
  poll(array: TypedArray, index: number, comparison: Comparison, value: Word): Word | undefined {
    let element = array[index]!;
    if (holds(element, comparison, value)) return acquire(element);
    if (--this.pauseLeft >= 0 || this.spinMs === 0) return undefined;
    for (let deadline = 0, now = 0; now <= deadline;) {
      for (let polls = 0; polls < POLLS_BETWEEN_LOOKS; polls++) {
        if (array[index] === element) continue;
        element = array[index]!;
        if (!holds(element, comparison, value)) continue;
        this.pause = this.pauseLeft = 0;
        return acquire(element);
      }
      now = performance.now();
      deadline ||= now + this.spinMs;
    }
    this.pauseLeft = this.pause = Math.min(2 * this.pause + 1, MAX_PAUSE);
    return undefined;
  }

  /** Waits that end at once are microtasks, which alone would never let a timer fire. */
  finish<T>(value: T): Promise<T> {
    this.hits = (this.hits + 1) % WAITS_BETWEEN_LOOKS;
    return this.hits === 0 && this.overdue() ? turn(value) : Promise.resolve(value);
  }

  private overdue(): boolean {
    const now = performance.now();
    if (this.heldSince !== undefined) return now - this.heldSince > LONGEST_HOLD_MS;
    this.heldSince = now;
    setImmediate(() => (this.heldSince = undefined));
    return false;
  }
}
