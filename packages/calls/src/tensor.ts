import { inspect } from 'node:util';
import { HawserError, invalid, isRegion, type Region } from '@hawser/core';
import { arrayTypes, byteLengthOf, type Dtype, type Elements, isDtype } from './dtypes.js';
import { show } from './errors.js';
import { MAX_DIMENSIONS } from './limits.js';

/** An array of any shape, in row-major order, in any kind of memory. */
export class Tensor<D extends Dtype = Dtype> {
  /** The type of its elements. */
  readonly dtype: D;
  /** Its extent in each dimension. */
  readonly shape: readonly number[];
  /** Its size. */
  readonly byteLength: number;
  /** `host`, or a kind with its device, such as `cuda:0`. */
  readonly memory: string;
  /** Where its bytes are, if that is a region. A result's is the caller's to free. */
  readonly region: Region | undefined;
  /** Whether it is the caller's own memory, so that the caller sees what a handler writes to it. */
  readonly inPlace: boolean;
  readonly #view: ArrayBufferView | undefined;
  #data: Elements[D] | undefined;

  /** @internal */
  constructor(
    source: ArrayBufferView | Region,
    dtype: D,
    shape: readonly number[],
    inPlace = false,
  ) {
    this.dtype = dtype;
    this.shape = shape;
    this.byteLength = source.byteLength;
    if (ArrayBuffer.isView(source)) this.#view = source;
    else this.region = source;
    this.memory = this.region?.memory ?? 'host';
    this.inPlace = inPlace;
  }

  /** Its elements, in host memory. */
  get data(): Elements[D] {
    const Type = arrayTypes[this.dtype];
    if (this.region !== undefined) return (this.#data ??= this.region.view(Type));
    const width = Type.BYTES_PER_ELEMENT;
    const bytes = Tensor.bytesOf(this);
    // A Buffer may start anywhere, and a typed array may not.
    const { buffer, byteOffset } = bytes.byteOffset % width === 0 ? bytes : bytes.slice();
    return (this.#data ??= new Type(buffer, byteOffset, this.byteLength / width));
  }

  /** Of one that has no region. @internal */
  static bytesOf(tensor: Tensor): Uint8Array {
    const view = tensor.#data ?? tensor.#view!;
    if (tensor.byteLength === 0) return new Uint8Array(0);
    if (view.buffer.byteLength > 0 && view.byteLength === tensor.byteLength)
      return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    const message = "This tensor's buffer has been transferred, resized or freed.";
    throw new HawserError('HAWSER_CLOSED', `${message} Copy what must outlast a handler.`);
  }

  /** @internal */
  [inspect.custom](): string {
    return `Tensor { ${this.dtype} [${this.shape.join(', ')}] in ${this.memory} }`;
  }
}

export function isShape(value: unknown): value is number[] {
  return (
    Array.isArray(value) &&
    value.length <= MAX_DIMENSIONS &&
    Array.from(value).every((extent) => Number.isSafeInteger(extent) && extent >= 0)
  );
}

/** Describes memory as a tensor, with no copy. The shape must cover exactly its bytes. */
export function tensor<D extends Dtype>(
  source: ArrayBufferView | Region,
  dtype: D,
  shape: readonly number[],
): Tensor<D> {
  if (!ArrayBuffer.isView(source) && !isRegion(source)) {
    throw invalid(`tensor takes a typed array, Buffer or Region, not ${show(source)}.`);
  }
  if (!isDtype(dtype)) {
    throw invalid(
      `${show(dtype)} is not an element type. Use ${Object.keys(arrayTypes).join(', ')}.`,
    );
  }
  if (!isShape(shape)) {
    throw invalid(
      `A shape is up to ${MAX_DIMENSIONS} whole numbers from 0 up, not ${show(shape)}.`,
    );
  }
  const needed = byteLengthOf(dtype, shape);
  if (needed !== source.byteLength) {
    throw invalid(
      `A ${dtype} tensor of shape [${shape.join(', ')}] has ${needed} bytes, and this memory has ` +
        `${source.byteLength}. Correct the shape, or pass a subarray or subregion.`,
    );
  }
  return new Tensor(source, dtype, [...shape]);
}
