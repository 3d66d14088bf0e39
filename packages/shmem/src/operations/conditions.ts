import type { Comparison, WaitOptions, Word } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { invalid, show } from '../errors.js';
import { checkOptions } from '../limits.js';

export interface WaitSetOptions extends WaitOptions {
  /** One entry for each element. Those that are not 0 are left out, as by OpenSHMEM's `status`. */
  readonly exclude?: ArrayLike<number | boolean>;
}

/** One value for all elements, or one for each. */
export type Values = Word | ArrayLike<Word>;

const barrier = new Int32Array(1);

/** An element, after which whatever was written before it can be read. */
export function load(array: TypedArray, index: number): Word {
  if (array instanceof BigInt64Array || array instanceof BigUint64Array)
    return Atomics.load(array, index);
  if (array instanceof Int32Array || array instanceof Uint32Array)
    return Atomics.load(array, index);
  const element = array[index]!;
  Atomics.store(barrier, 0, 0);
  Atomics.load(barrier, 0);
  return element;
}

/** Numbers and bigints compare by value. */
export function holds(element: Word, comparison: Comparison, value: Word): boolean {
  switch (comparison) {
    case '==':
      return element == value;
    case '!=':
      return element != value;
    case '<':
      return element < value;
    case '<=':
      return element <= value;
    case '>':
      return element > value;
    case '>=':
      return element >= value;
    default:
      throw invalid(`${show(comparison)} is not a comparison. Use one of: == != < <= > >=`);
  }
}

export function checkValue(value: unknown): Word {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isNaN(value)))
    return value;
  throw invalid(`The value to compare with must be a number or a bigint, not ${show(value)}.`);
}

export function waitSet(
  { length }: TypedArray,
  comparison: Comparison,
  values: Values,
  options: WaitSetOptions | undefined,
): { indices: number[]; valueAt: (index: number) => Word } {
  checkOptions(options);
  holds(0, comparison, 0);
  const exclude = options?.exclude;
  const lists = [exclude, typeof values === 'object' ? values : undefined];
  if (lists.some((list) => list !== undefined && (list as typeof list | null)?.length !== length)) {
    throw invalid(
      `A list of values, or exclude, needs one entry for each of the ${length} elements.`,
    );
  }
  const indices = Array.from({ length }, (_, index) => index).filter((index) => !exclude?.[index]);
  return {
    indices,
    valueAt: (index) => checkValue(typeof values === 'object' ? values[index] : values),
  };
}
