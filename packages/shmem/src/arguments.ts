import { types } from 'node:util';
import { HawserError, invalid, outOfRange, type Region } from '@hawser/core';
import { show } from './errors.js';

/** Any of the built-in typed arrays. */
export type TypedArray = NodeJS.TypedArray;

/** A typed array's class. */
export interface ArrayType<Elements extends TypedArray = TypedArray> {
  /** Makes an array on the buffer. */
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): Elements;
  /** The size of an element. */
  readonly BYTES_PER_ELEMENT: number;
}

/** What an array holds. In a region, a `bigint` is a word of 64 bits and a `number` one of 32. */
export type Element<Elements> = Elements extends BigInt64Array | BigUint64Array
  ? bigint
  : Elements extends Region
    ? number | bigint
    : number;

/** A type's index here is the code by which PEs name it to each other. */
export const typeNames: readonly string[] = [
  'Int8',
  'Uint8',
  'Uint8Clamped',
  'Int16',
  'Uint16',
  'Int32',
  'Uint32',
  'BigInt64',
  'BigUint64',
  'Float16',
  'Float32',
  'Float64',
].map((name) => `${name}Array`);

export function typeNameOf(array: TypedArray): string {
  return array[Symbol.toStringTag];
}

/** The built-in class, so `Uint8Array` for a `Buffer`. */
export function typeOf(array: TypedArray): ArrayType {
  return (globalThis as unknown as Record<string, ArrayType>)[typeNameOf(array)]!;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return byteLength === 0 ? new Uint8Array(0) : new Uint8Array(buffer, byteOffset, byteLength);
}

/** A cheap test of shape. Core checks for itself whatever is passed on to it. */
export function isRegion(value: unknown): value is Region {
  return typeof (value as Partial<Region> | null | undefined)?.subregion === 'function';
}

export function checkArray(value: unknown, name: string): TypedArray {
  if (types.isTypedArray(value)) return value;
  throw invalid(`${name} must be a typed array, not ${show(value)}.`);
}

export function checkCount(value: unknown, name: string, least = 0): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw invalid(`${name} must be a whole number from ${least} up, not ${show(value)}.`);
}

export function checkRank(rank: unknown, size: number, of = 'job'): number {
  if (typeof rank === 'number' && rank >>> 0 === rank && rank < size) return rank;
  throw invalid(`There is no rank ${show(rank)}: this ${of} has ranks 0 to ${size - 1}.`);
}

export function checkIndex(index: unknown, length: number): number {
  if (!Number.isInteger(index)) throw invalid(`index must be a whole number, not ${show(index)}.`);
  if ((index as number) >= 0 && (index as number) < length) return index as number;
  throw outOfRange(`Index ${index as number} lies outside the ${length} elements of the array.`);
}

export function checkRoom(needed: number, room: number, unit: string): void {
  if (needed > room) throw outOfRange(`${needed} ${unit} do not fit the destination's ${room}.`);
}

export function checkSameType(dest: TypedArray, source: TypedArray): void {
  if (typeNameOf(dest) === typeNameOf(source)) return;
  throw invalid(
    `The destination is ${show(dest)} and the source ${show(source)}. Nothing is converted, so give both one type.`,
  );
}

/** A freed array has length 0, and would otherwise be taken for an empty transfer. */
export function checkAttached(view: ArrayBufferView): void {
  if (view.buffer.byteLength > 0) return;
  try {
    new Uint8Array(view.buffer);
  } catch (cause) {
    const message = 'That array has been freed, or its buffer transferred.';
    throw new HawserError('HAWSER_NOT_SYMMETRIC', message, { cause });
  }
}
