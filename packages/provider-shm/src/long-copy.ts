import { performance } from 'node:perf_hooks';
import { addon } from '@hawser/native';
import { StoreChoice } from './store-choice.js';

/** A copy of this size or more takes long enough to be timed. */
export const LONG_COPY_BYTES = 32 << 10;

/**
 * Copies long payloads into one ring, with cached or streaming stores, whichever is quicker there.
 */
export class LongCopier {
  private readonly choice = new StoreChoice();

  constructor(private readonly ring: Uint8Array) {}

  /** The bytes become visible to the reader before any later store does. */
  copy(source: Uint8Array, at: number): void {
    const { choice, ring } = this;
    const { length } = source;
    const start = performance.now();
    addon().copy(ring, source, choice.streaming, at, 0, length, 1, undefined, undefined);
    choice.report(length, performance.now() - start);
  }
}
