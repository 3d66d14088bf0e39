import {
  checkOptions,
  type Comparison,
  HawserError,
  ignore,
  pacer,
  type Region,
  type WaitOptions,
  type Word,
} from '@hawser/core';
import { checkArray, checkIndex, type TypedArray } from '../arguments.js';
import { limited } from '../limits.js';
import { blockBytes } from '../memory/free-list.js';
import type { Place } from '../memory/objects.js';
import { checkOpen, type Parts } from '../parts.js';
import {
  checkValue,
  holds,
  load,
  type TestSetOptions,
  type Values,
  waitSet,
  type WaitSetOptions,
} from './conditions.js';
import { Spinner } from './spinner.js';
import { cellOf } from './words.js';

/** Waits on this PE's own symmetric memory. */
export class Waits {
  private readonly spinner: Spinner;
  /** Where the next `any` starts looking, so that no element is passed over for ever. */
  private turn = 0;

  constructor(private readonly parts: Parts) {
    this.spinner = new Spinner(parts.spinMicroseconds);
  }

  test(array: TypedArray | Region, index: number, comparison: Comparison, value: Word): boolean {
    const elements = ArrayBuffer.isView(array) ? array : this.wordsOf(array, value);
    if (elements === array) this.locate(elements);
    return holds(load(elements, checkIndex(index, elements.length)), comparison, checkValue(value));
  }

  /** Gives the indices that meet the condition now, and whether those are all that are tested. */
  testSet(
    array: TypedArray,
    comparison: Comparison,
    values: Values,
    options?: TestSetOptions,
  ): { met: number[]; all: boolean } {
    this.locate(array);
    const { indices, valueAt } = waitSet(array, comparison, values, options);
    const met = indices.filter((index) => holds(load(array, index), comparison, valueAt(index)));
    return { met, all: met.length === indices.length };
  }

  /** Picks one of these indices, in rotation, or gives -1. */
  pick(found: readonly number[]): number {
    const index = found.find((each) => each >= this.turn) ?? found[0] ?? -1;
    if (index >= 0) this.turn = index + 1;
    return index;
  }

  until(
    array: TypedArray | Region,
    index: number,
    comparison: Comparison,
    value: Word,
    options?: WaitOptions,
  ): Promise<Word> {
    if (!ArrayBuffer.isView(array)) {
      cellOf(this.parts, array, index, value);
      return array.waitUntil(
        index * (typeof value === 'bigint' ? 8 : 4),
        comparison,
        value,
        options,
      );
    }
    const place = this.locate(array);
    checkIndex(index, array.length);
    checkValue(value);
    if (options !== undefined) checkOptions(options);
    // Make the promise before the spin, off the critical path. Most waits end on exactly this
    // value.
    const likely = pacer.finishWith(value, 0);
    const element = options?.signal?.aborted
      ? undefined
      : this.spinner.poll(array, index, comparison, value);
    if (element === value) return likely;
    if (element !== undefined) return pacer.finishWith(element, 0);
    return this.sleep(place, array, index, comparison, value, options);
  }

  /** Gives the indices that meet the condition, once there is one; none if none is waited for. */
  async some(
    array: TypedArray,
    comparison: Comparison,
    values: Values,
    options?: WaitSetOptions,
  ): Promise<number[]> {
    const place = this.locate(array);
    const { indices, valueAt } = waitSet(array, comparison, values, options);
    const met = (): number[] =>
      indices.filter((index) => holds(load(array, index), comparison, valueAt(index)));
    let found = met();
    if (found.length > 0 || indices.length === 0) return pacer.finishWith(found, 0);
    return limited('wait', options, async (signal) => {
      const waits = indices.map((index) =>
        this.watch(place, array, index, comparison, valueAt(index), signal).then(() => index),
      );
      for (const wait of waits) wait.catch(ignore);
      const first = await Promise.race(waits);
      found = met();
      return found.length > 0 ? found : [first];
    });
  }

  async any(
    array: TypedArray,
    comparison: Comparison,
    values: Values,
    options?: WaitSetOptions,
  ): Promise<number> {
    return this.pick(await this.some(array, comparison, values, options));
  }

  async all(
    array: TypedArray,
    comparison: Comparison,
    values: Values,
    options?: WaitSetOptions,
  ): Promise<void> {
    this.locate(array);
    const { indices, valueAt } = waitSet(array, comparison, values, options);
    const inTurn = async (given?: WaitOptions): Promise<void> => {
      for (const index of indices)
        await this.until(array, index, comparison, valueAt(index), given);
    };
    await (options ? limited('wait', options, (signal) => inTurn({ signal })) : inTurn());
  }

  private locate(array: TypedArray): Place {
    checkOpen(this.parts);
    const place = this.parts.objects.locate(array, 'The array');
    if ((array as Partial<TypedArray>).length === undefined) checkArray(array, 'The array');
    return place;
  }

  private wordsOf(region: Region, value: Word): TypedArray {
    if (cellOf(this.parts, region, 0, value).segment.onHost) {
      return typeof value === 'bigint' ? region.view(BigInt64Array) : region.view(Int32Array);
    }
    const message = `test cannot see ${region.memory} memory at once. Use waitUntil, with a timeout.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }

  private sleep(
    place: Place,
    array: TypedArray,
    index: number,
    comparison: Comparison,
    value: Word,
    options: WaitOptions | undefined,
  ): Promise<Word> {
    if (options === undefined) return this.watch(place, array, index, comparison, value, undefined);
    return limited('wait', options, (signal) =>
      this.watch(place, array, index, comparison, value, signal),
    );
  }

  /**
   * Core waits only on aligned words, so this waits for a change in the word that holds the
   * element.
   */
  private async watch(
    { object, segment, offset }: Place,
    array: TypedArray,
    index: number,
    comparison: Comparison,
    value: Word,
    signal: AbortSignal | undefined,
  ): Promise<Word> {
    const width = Math.max(4, array.BYTES_PER_ELEMENT);
    const start = offset + index * array.BYTES_PER_ELEMENT;
    const at = start - (start % width) - object.offset;
    // Freed with the object, which ends the wait.
    const region = (object.words ??= segment.region.subregion(
      object.offset,
      blockBytes(object.byteLength),
    ));
    const word = width === 8 ? region.view(BigInt64Array, at, 1) : region.view(Int32Array, at, 1);
    for (;;) {
      const before = load(word, 0);
      const element = load(array, index);
      if (holds(element, comparison, value)) return element;
      await region.waitUntil(at, '!=', before, signal && { signal });
    }
  }
}
