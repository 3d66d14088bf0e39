import {
  acquire,
  checkOptions,
  type Comparison,
  invalid,
  type WaitOptions,
  type Word,
} from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { show } from '../errors.js';

/** What a test of several elements takes. */
export interface TestSetOptions {
  /** One entry for each element. Those that are not 0 are left out, as by OpenSHMEM's `status`. */
  readonly exclude?: ArrayLike<number | boolean>;
}

/** What a wait on several elements takes. */
export interface WaitSetOptions extends WaitOptions {
  /** As in `TestSetOptions`. */
  readonly exclude?: ArrayLike<number | boolean>;
}

/** One value for all elements, or one for each. */
export type Values = Word | ArrayLike<Word>;

const scratch = new Int32Array(1);

/** Pass it a word just read. After it, whatever was written before that word can be read too. */
export function acquired(word: Word): Word {
  acquire();
  return word;
}

/** Unlike a plain read, this is one that no compiler may lift out of a caller's loop. */
export function load(array: TypedArray, index: number): Word {
  Atomics.load(scratch, 0);
  return acquired(array[index]!);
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
