// A value travels as JSON with null in the place of each tensor, beside the path to that place.
import { invalid, outOfRange } from '@hawser/core';
import { malformed, show } from './errors.js';
import { MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_TENSORS } from './limits.js';
import { Tensor } from './tensor.js';

export type Path = readonly (string | number)[];

export interface Split {
  readonly value: unknown;
  readonly tensors: { readonly path: Path; readonly tensor: Tensor }[];
}

export function tooLong(): Error {
  return outOfRange(
    `A call's JSON is limited to ${MAX_MESSAGE_BYTES} bytes. Pass bulk data as tensors.`,
  );
}

/** Takes the tensors out of a value, and refuses what JSON would change in silence. */
export function split(root: unknown): Split {
  const tensors: Split['tensors'] = [];
  const path: (string | number)[] = [];
  // Never more than the JSON's length, so a value that is far too large is not walked to its end.
  let size = 0;

  function child(key: string | number, value: unknown): unknown {
    if (path.push(key) > MAX_DEPTH) {
      throw outOfRange(
        `A value is limited to ${MAX_DEPTH} levels. Flatten it, or remove its cycle.`,
      );
    }
    const copy = visit(value);
    path.pop();
    return copy;
  }

  function visit(given: unknown): unknown {
    if (given instanceof Tensor) {
      if (tensors.push({ path: [...path], tensor: given as Tensor }) <= MAX_TENSORS) return null;
      throw outOfRange(
        `A call is limited to ${MAX_TENSORS} tensors. Join them, or make more calls.`,
      );
    }
    const value = given instanceof Date ? given.toJSON() : given;
    size += 1 + (typeof value === 'string' ? value.length : 0);
    if (size > MAX_MESSAGE_BYTES) throw tooLong();
    if (value === undefined || value === null || typeof value === 'string') return value;
    if (typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (Array.isArray(value)) return Array.from(value, (each, index) => child(index, each));
    if (
      typeof value === 'object' &&
      [Object.prototype, null].includes(Object.getPrototypeOf(value) as null)
    )
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, child(key, each)]),
      );
    const where = path.length > 0 ? `, at ${path.join('.')},` : '';
    const remedy = 'Use plain JSON values, and tensor() for arrays and regions.';
    throw invalid(`${show(value)}${where} cannot go in a call. ${remedy}`);
  }

  return { value: visit(root) ?? null, tensors };
}

export function checkDepth(value: unknown, depth = 0): void {
  if (depth > MAX_DEPTH) throw malformed('a value that is nested too deeply');
  if (typeof value !== 'object' || value === null) return;
  for (const each of Array.isArray(value) ? value : Object.values(value))
    checkDepth(each, depth + 1);
}

/** Puts a tensor where the path leads in `holder.value`, which must be a null of the value's own. */
export function place(holder: { value: unknown }, path: Path, tensor: Tensor): void {
  let parent = holder as Record<string | number, unknown>;
  let key: string | number = 'value';
  for (const next of path) {
    const inner: unknown = parent[key];
    const fits = Array.isArray(inner) ? typeof next === 'number' : isPlain(inner);
    if (!fits || !Object.hasOwn(inner as object, next))
      throw malformed('a path that leads nowhere');
    parent = inner as typeof parent;
    key = next;
  }
  if (parent[key] !== null) throw malformed('a tensor whose place is taken');
  parent[key] = tensor;
}

function isPlain(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(value instanceof Tensor);
}
