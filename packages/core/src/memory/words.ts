import { invalid } from '../errors.js';
import { checkRange, show } from '../arguments.js';

/** A `bigint` is a word of 64 bits, and a `number` one of 32. */
export type Word = number | bigint;

/** `number` for a number and `bigint` for a bigint, without the literal's own type. */
export type Widened<W extends Word> = W extends bigint ? bigint : number;

/** In the order of their codes on the wire. */
export const atomicNames = ['add', 'exchange', 'and', 'or', 'xor', 'compareExchange'] as const;

export interface Atomic {
  readonly name: (typeof atomicNames)[number];
  readonly value: Word;
  /** Of the same type as the value. Only compareExchange looks at it. */
  readonly expected: Word;
}

/** Each takes the word in memory first. */
export const comparisons = {
  '==': (word: Word, value: Word) => word === value,
  '!=': (word: Word, value: Word) => word !== value,
  '<': (word: Word, value: Word) => word < value,
  '<=': (word: Word, value: Word) => word <= value,
  '>': (word: Word, value: Word) => word > value,
  '>=': (word: Word, value: Word) => word >= value,
} as const;

/** How the word in memory, on the left, must compare with the value. */
export type Comparison = keyof typeof comparisons;

export function widthOf(value: Word): number {
  return typeof value === 'bigint' ? 8 : 4;
}

/** Takes a word written either signed or unsigned. */
export function checkWord(value: unknown): Word {
  if (typeof value === 'number' && ((value | 0) === value || value >>> 0 === value)) return value;
  if (typeof value === 'bigint' && value >= -(2n ** 63n) && value < 2n ** 64n) return value;
  throw invalid(`A word is a number of 32 bits or a bigint of 64, not ${show(value)}.`);
}

/** `misalignment` is the region's address modulo 8. */
export function checkWordOffset(
  offset: unknown,
  value: Word,
  size: number,
  misalignment: number,
): number {
  const width = widthOf(value);
  const checked = checkRange(offset, width, size, 'the region');
  if ((misalignment + checked) % width === 0) return checked;
  throw invalid(`A word of ${width} bytes must be aligned to ${width}; offset ${checked} is not.`);
}

/** Gives the word as it was, signed. */
export function applyAtomic(
  words: Int32Array | BigInt64Array,
  index: number,
  atomic: Atomic,
): Word {
  // Atomics has one overload for each width; these casts pick one for both.
  const array = words as Int32Array;
  const value = atomic.value as number;
  return atomic.name === 'compareExchange'
    ? Atomics.compareExchange(array, index, atomic.expected as number, value)
    : Atomics[atomic.name](array, index, value);
}

/** A view of one word, whose width is that of the bytes. */
export function wordIn({ buffer, byteOffset, length }: Uint8Array): Int32Array | BigInt64Array {
  return new (length === 8 ? BigInt64Array : Int32Array)(buffer as ArrayBuffer, byteOffset, 1);
}

/** Reads a word as signed, unless the value that it is compared with only fits unsigned. */
export function loadFor(word: Int32Array | BigInt64Array, value: Word): Word {
  const loaded: Word = Atomics.load(word as Int32Array, 0);
  if (typeof value === 'number') return value > 0x7fff_ffff ? loaded >>> 0 : loaded;
  return value >= 0x8000_0000_0000_0000n ? BigInt.asUintN(64, BigInt(loaded)) : loaded;
}
