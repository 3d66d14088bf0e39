import { outOfRange, type TransferOptions } from '@hawser/core';
import {
  checkArray,
  checkAttached,
  checkCount,
  checkSameType,
  type TypedArray,
} from '../arguments.js';
import { checkOpen, type Parts } from '../parts.js';
import { access } from './access.js';

/** Strides count elements, and are at least 1. */
type Strides = readonly [destStride: number, sourceStride: number, count: number];

function checkStride(array: TypedArray, stride: number, count: number, name: string): void {
  const last = (count - 1) * checkCount(stride, `The ${name}'s stride`, 1);
  if (last < array.length) return;
  throw outOfRange(`Element ${last} lies outside the ${array.length} of the ${name}.`);
}

export function strided(
  parts: Parts,
  direction: 'put' | 'get',
  dest: TypedArray,
  source: TypedArray,
  [destStride, sourceStride, count]: Strides,
  rank: number,
  options: TransferOptions | undefined,
): Promise<void> {
  checkOpen(parts);
  checkSameType(checkArray(dest, 'The destination'), checkArray(source, 'The source'));
  const putting = direction === 'put';
  const { segment, offset } = parts.objects.locate(
    putting ? dest : source,
    putting ? 'The destination' : 'The source',
  );
  const local = putting ? source : dest;
  checkAttached(local);
  checkStride(dest, destStride, checkCount(count, 'count'), 'destination');
  checkStride(source, sourceStride, count, 'source');

  const pageBytes = dest.BYTES_PER_ELEMENT;
  const [destStart, sourceStart] = putting ? [offset / pageBytes, 0] : [0, offset / pageBytes];
  if (segment.region.byteLength / pageBytes <= 2 ** 32) {
    const pages = {
      pageBytes,
      from: series(new Uint32Array(count), sourceStart, sourceStride),
      to: series(new Uint32Array(count), destStart, destStride),
    };
    return access(parts, rank, segment, options, (remote, given) =>
      remote[`${direction}Pages`](local, pages, given),
    );
  }
  const ranges = {
    from: series(new Float64Array(count), sourceStart * pageBytes, sourceStride * pageBytes),
    to: series(new Float64Array(count), destStart * pageBytes, destStride * pageBytes),
    lengths: new Uint8Array(count).fill(pageBytes),
  };
  return access(parts, rank, segment, options, (remote, given) =>
    remote[`${direction}Ranges`](local, ranges, given),
  );
}

function series<List extends Uint32Array | Float64Array>(
  list: List,
  start: number,
  step: number,
): List {
  for (let i = 0; i < list.length; i++) list[i] = start + i * step;
  return list;
}
