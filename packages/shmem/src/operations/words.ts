import { invalid, type Region, type Word } from '@hawser/core';
import { checkIndex, type TypedArray, typeNameOf } from '../arguments.js';
import { show } from '../errors.js';
import type { Segment } from '../memory/segment.js';
import { checkOpen, type Parts } from '../parts.js';

/** How one type's elements become core's signed words, and come back. */
export interface Codec {
  readonly width: 4 | 8;
  readonly integer: boolean;
  encode(value: unknown): Word;
  /** Absent where the word is the element. */
  readonly decode?: (word: Word) => Word;
}

/** One element of a symmetric object. */
export interface Cell {
  readonly segment: Segment;
  readonly offset: number;
  readonly codec: Codec;
}

function narrow(value: unknown): number {
  if (typeof value === 'number' && ((value | 0) === value || value >>> 0 === value)) return value;
  throw invalid(`That element takes a whole number of 32 bits, not ${show(value)}.`);
}

function wide(value: unknown): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value === 'bigint' && value >= -(2n ** 63n) && value < 2n ** 64n) return value;
  throw invalid(`That element takes a bigint of 64 bits, not ${show(value)}.`);
}

function floatCodec(floats: Float32Array | Float64Array): Codec {
  const width = floats.BYTES_PER_ELEMENT as 4 | 8;
  const bits: Record<number, Word> = new (width === 4 ? Int32Array : BigInt64Array)(
    floats.buffer as ArrayBuffer,
  );
  return {
    width,
    integer: false,
    encode(value) {
      if (typeof value !== 'number')
        throw invalid(`That element takes a number, not ${show(value)}.`);
      floats[0] = value;
      return bits[0]!;
    },
    decode(word) {
      bits[0] = word;
      return floats[0]!;
    },
  };
}

const int32: Codec = { width: 4, integer: true, encode: narrow, decode: undefined };
const int64: Codec = { width: 8, integer: true, encode: wide, decode: undefined };

const codecs: Partial<Record<string, Codec>> = {
  Int32Array: int32,
  Uint32Array: { ...int32, decode: (word) => (word as number) >>> 0 },
  BigInt64Array: int64,
  BigUint64Array: { ...int64, decode: (word) => BigInt.asUintN(64, word as bigint) },
  Float32Array: floatCodec(new Float32Array(1)),
  Float64Array: floatCodec(new Float64Array(1)),
};

function codecOf(array: TypedArray | Region, sample: unknown): Codec {
  if (!ArrayBuffer.isView(array)) return typeof sample === 'bigint' ? int64 : int32;
  const codec = codecs[typeNameOf(array)];
  if (codec !== undefined) return codec;
  throw invalid(`Atomics, signals and locks need elements of 32 or 64 bits, not ${show(array)}.`);
}

/**
 * A region has no element type, so `sample` sets the width: 64 bits for a bigint, and otherwise 32.
 */
export function cellOf(
  parts: Parts,
  array: TypedArray | Region,
  index: number,
  sample: unknown,
): Cell {
  checkOpen(parts);
  const { segment, offset, byteLength } = parts.objects.locate(array, 'The array');
  const codec = codecOf(array, sample);
  const { width } = codec;
  if (offset % width !== 0)
    throw invalid(`That region is not aligned for words of ${width} bytes.`);
  return {
    segment,
    offset: offset + width * checkIndex(index, Math.floor(byteLength / width)),
    codec,
  };
}
