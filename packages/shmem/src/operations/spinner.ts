import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import { setImmediate as turn } from 'node:timers/promises';
import type { Comparison, Word } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { acquire, holds } from './conditions.js';

const SPIN_MICROSECONDS = 5;
/**
 * Each spin in a row that succeeds earns a microsecond more, up to this. So a busy pair rides out a
 * garbage collection, where going to sleep would make the other miss in turn.
 */
const MAX_EARNED_MICROSECONDS = 500;
const POLLS_BETWEEN_LOOKS = 2048;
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
  private earned = 0;
  private hits = 0;
  private heldSince: number | undefined;

  constructor(microseconds: number) {
    this.spinMs = Math.min(microseconds, SPIN_MICROSECONDS) / 1000;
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
        if (this.earned < MAX_EARNED_MICROSECONDS) this.earned++;
        return acquire(element);
      }
      now = performance.now();
      deadline ||= now + this.spinMs + this.earned / 1000;
      this.hits = WAITS_BETWEEN_LOOKS;
    }
    this.earned = 0;
    this.pauseLeft = this.pause = Math.min(2 * this.pause + 1, MAX_PAUSE);
    return undefined;
  }

  /** Waits that end at once are microtasks, which alone would never let a timer fire. */
  finish<T>(result: Promise<T>): Promise<T> {
    if (++this.hits < WAITS_BETWEEN_LOOKS) return result;
    this.hits = 0;
    return this.overdue() ? (turn<T | Promise<T>>(result) as Promise<T>) : result;
  }

  private overdue(): boolean {
    const now = performance.now();
    if (this.heldSince !== undefined) return now - this.heldSince > LONGEST_HOLD_MS;
    this.heldSince = now;
    setImmediate(() => (this.heldSince = undefined));
    return false;
  }
}
