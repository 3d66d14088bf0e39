/** By each element type, the array that `data` is. A type that JavaScript lacks comes as its bits. */
export interface Elements
  extends
    Record<`float8_${Float8}` | 'bool' | 'uint8', Uint8Array>,
    Record<'uint16' | 'float16' | 'bfloat16', Uint16Array>,
    Record<'float32' | 'complex64', Float32Array>,
    Record<'float64' | 'complex128', Float64Array>,
    Record<'int8', Int8Array>,
    Record<'int16', Int16Array>,
    Record<'int32', Int32Array>,
    Record<'uint32', Uint32Array>,
    Record<'int64', BigInt64Array>,
    Record<'uint64', BigUint64Array> {}

/** PyTorch's formats of 8 bits. */
type Float8 = 'e4m3fn' | 'e4m3fnuz' | 'e5m2' | 'e5m2fnuz' | 'e8m0fnu';

/** numpy's names, with `bfloat16` and PyTorch's `float8_*`. */
export type Dtype = keyof Elements;

interface ArrayType<View> {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

export const arrayTypes: { readonly [D in Dtype]: ArrayType<Elements[D]> } = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  float8_e4m3fn: Uint8Array,
  float8_e4m3fnuz: Uint8Array,
  float8_e5m2: Uint8Array,
  float8_e5m2fnuz: Uint8Array,
  float8_e8m0fnu: Uint8Array,
};

export function isDtype(value: unknown): value is Dtype {
  return typeof value === 'string' && Object.hasOwn(arrayTypes, value);
}

export function byteLengthOf(dtype: Dtype, shape: readonly number[]): number {
  if (shape.includes(0)) return 0;
  const width = arrayTypes[dtype].BYTES_PER_ELEMENT * (dtype.startsWith('complex') ? 2 : 1);
  return shape.reduce((product, extent) => product * extent, width);
}
