import { invalid } from '@hawser/core';
import { shmemAddonIfLoaded } from '@hawser/native/shmem';
import { type TypedArray, typeNameOf } from '../arguments.js';
import { show } from '../errors.js';

/** The names of the reductions. */
export const reductions = ['sum', 'product', 'min', 'max', 'and', 'or', 'xor'] as const;

/** How `reduce` combines elements. */
export type Reduction = (typeof reductions)[number];

type Operator = (a: number, b: number) => number;

/** All but `min` and `max` work on bigints with no special case. */
const operators: Record<Reduction, Operator> = {
  sum: (a, b) => a + b,
  product: (a, b) => a * b,
  min: (a, b) => (typeof a === 'number' ? Math.min(a, b) : a < b ? a : b),
  max: (a, b) => (typeof a === 'number' ? Math.max(a, b) : a < b ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

export function checkReduction(operation: unknown, array: TypedArray): Reduction {
  const index = reductions.indexOf(operation as Reduction);
  if (index < 0)
    throw invalid(`${show(operation)} is not a reduction. Use one of: ${reductions.join(' ')}`);
  if (index >= reductions.indexOf('and') && typeNameOf(array).startsWith('Float')) {
    throw invalid(`'${reductions[index]!}' works on integers, not on ${show(array)}.`);
  }
  return reductions[index]!;
}

export function combineInScript(
  operation: Reduction,
  target: TypedArray,
  left: TypedArray,
  right: TypedArray,
): void {
  // A product of 32-bit integers can be too long for a double to keep its low bits.
  const wraps = operation === 'product' && /nt32Array$/.test(typeNameOf(target));
  const operator = wraps ? Math.imul : operators[operation];
  const [into, a, b] = [target, left, right] as Float64Array[];
  for (let i = 0; i < target.length; i++) into![i] = operator(a![i]!, b![i]!);
}

/** Element by element. The target may be one of the operands. */
export function combine(
  operation: Reduction,
  target: TypedArray,
  left: TypedArray,
  right: TypedArray,
): void {
  if (shmemAddonIfLoaded()?.reduce(operation, target, left, right)) return;
  combineInScript(operation, target, left, right);
}
