// Copies of a few bytes between a mapping and any kind of view, with no allocation and no call into
// the addon. `set` is the only copy that JavaScript has: it converts elements unless the types
// match, and it takes a whole view. So the bytes pass through a scratch buffer, on which a view of
// each type and length is made once.

export const SMALL_BYTES = 256;

interface TypedArray extends ArrayBufferView {
  readonly [Symbol.toStringTag]: string;
  readonly length: number;
  set(source: unknown): void;
}

type TypedArrayConstructor = new (
  buffer: ArrayBuffer,
  offset: number,
  length: number,
) => TypedArray;

const scratch = new ArrayBuffer(SMALL_BYTES);
const scratchWords = new Int32Array(scratch);
const scratchDouble = new Float64Array(scratch, 0, 1);
const scratchBytes = Array.from(
  { length: SMALL_BYTES + 1 },
  (_, n) => new Uint8Array(scratch, 0, n),
);
const scratchViews = new Map<string, (TypedArray | undefined)[]>();

function scratchLike(view: TypedArray): TypedArray {
  const type = view[Symbol.toStringTag];
  let views = scratchViews.get(type);
  if (views === undefined) scratchViews.set(type, (views = []));
  const known = views[view.length];
  if (known !== undefined) return known;
  const Type = (globalThis as unknown as Record<string, TypedArrayConstructor>)[type]!;
  return (views[view.length] = new Type(scratch, 0, view.length));
}

function isDataView(view: ArrayBufferView): view is DataView {
  return (view as Partial<TypedArray>).length === undefined;
}

/** The view's bytes, good until the next call into this module. */
export function smallBytes(source: ArrayBufferView, byteLength: number): Uint8Array {
  const bytes = scratchBytes[byteLength]!;
  if (isDataView(source)) for (let i = 0; i < byteLength; i++) bytes[i] = source.getUint8(i);
  else scratchLike(source as TypedArray).set(source);
  return bytes;
}

/**
 * Stores 8 bytes in two thirds of the time that `set` takes, and in one piece, since a peer may be
 * polling that word. False if they spell a NaN, whose bits JavaScript need not keep.
 */
export function writeEight(target: DataView, offset: number, b: Uint8Array): boolean {
  scratchWords[0] = b[0]! | (b[1]! << 8) | (b[2]! << 16) | (b[3]! << 24);
  scratchWords[1] = b[4]! | (b[5]! << 8) | (b[6]! << 16) | (b[7]! << 24);
  const word = scratchDouble[0]!;
  if (Number.isNaN(word)) return false;
  target.setFloat64(offset, word, true);
  return true;
}

/** The size of a typed array that is one word, such as a flag; 0 for any other view. */
export function wordBytes(view: ArrayBufferView): number {
  const { length, BYTES_PER_ELEMENT: size } = view as Partial<Int32Array>;
  const isWord = length === 1 && (size === 4 || size === 8);
  // See `lengthOfBytes`.
  return isWord && (view as Int32Array)[0] !== undefined ? size : 0;
}

/** Stores such a word in one piece, in a third of the time that two `set`s take. False for a NaN. */
export function writeWord(
  target: DataView,
  offset: number,
  view: ArrayBufferView,
  size: number,
): boolean {
  const word = (view as Int32Array | BigInt64Array)[0]!;
  if (typeof word === 'bigint') target.setBigInt64(offset, word, true);
  else if (Number.isNaN(word)) return false;
  else if (size === 8) target.setFloat64(offset, word, true);
  else if (view instanceof Int32Array || view instanceof Uint32Array)
    target.setInt32(offset, word, true);
  else return false;
  return true;
}

export function readSmall(
  target: ArrayBufferView,
  source: DataView,
  offset: number,
  byteLength: number,
): void {
  const bytes = scratchBytes[byteLength]!;
  let at = 0;
  for (; at + 4 <= byteLength; at += 4) scratchWords[at >> 2] = source.getInt32(offset + at, true);
  for (; at < byteLength; at++) bytes[at] = source.getUint8(offset + at);
  if (target instanceof Uint8Array) target.set(bytes);
  else if (isDataView(target)) for (let i = 0; i < byteLength; i++) target.setUint8(i, bytes[i]!);
  else (target as TypedArray).set(scratchLike(target as TypedArray));
}

/**
 * Use this in place of `length`. After a view of a resizable buffer has passed through it, Node
 * 20's optimised code gives a detached view its old `length`. Loading an element is reliable.
 */
export function lengthOfBytes(bytes: Uint8Array): number {
  return bytes[0] === undefined ? 0 : bytes.length;
}

/** 0 for a view whose buffer is gone, which a DataView would throw for. */
export function lengthOf(view: ArrayBufferView): number {
  // V8 inlines `length`, but calls a getter for `byteLength`: a quarter of a small put's time.
  if (view instanceof Uint8Array) return lengthOfBytes(view);
  try {
    return view.byteLength;
  } catch {
    return 0;
  }
}
