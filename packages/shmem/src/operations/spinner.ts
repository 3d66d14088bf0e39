import { performance } from 'node:perf_hooks';
import { Backoff, type Comparison, pacer, type Word } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { acquired, holds } from './conditions.js';

const SPIN_MICROSECONDS = 5;
/**
 * Each successful spin in a row lengthens the next by a microsecond, up to this. So two busy PEs
 * keep spinning through a garbage collection. If one slept, the other's spin would fail in turn.
 */
const MAX_EARNED_MICROSECONDS = 500;
const POLLS_BETWEEN_CLOCK_READS = 2048;
const MAX_PAUSE = 256;

/**
 * Polls briefly before a wait goes to core, whose wait costs more than a put takes to cross between
 * cores. Polling is useless if the writer needs this core or this event loop, so it backs off after
 * a spin that fails.
 */
export class Spinner {
  private readonly spinMs: number;
  private readonly backoff = new Backoff(MAX_PAUSE);
  private earned = 0;

  constructor(microseconds: number) {
    this.spinMs = Math.min(microseconds, SPIN_MICROSECONDS) / 1000;
  }

  /** Gives the element, if it soon meets the condition. */
  poll(array: TypedArray, index: number, comparison: Comparison, value: Word): Word | undefined {
    let element = array[index]!;
    if (holds(element, comparison, value)) return acquired(element);
    if (!this.backoff.due() || this.spinMs === 0) return undefined;
    for (let deadline = 0, now = 0; now <= deadline;) {
      for (let polls = 0; polls < POLLS_BETWEEN_CLOCK_READS; polls++) {
        if (array[index] === element) continue;
        element = array[index]!;
        if (!holds(element, comparison, value)) continue;
        this.backoff.report(true);
        if (this.earned < MAX_EARNED_MICROSECONDS) this.earned++;
        return acquired(element);
      }
      now = performance.now();
      deadline ||= now + this.spinMs + this.earned / 1000;
      pacer.check();
    }
    this.earned = 0;
    this.backoff.report(false);
    return undefined;
  }
}
