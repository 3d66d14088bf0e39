import { invalid, type Region, type TransferOptions } from '@hawser/core';
import {
  bytesOf,
  checkAttached,
  checkRoom,
  checkSameType,
  isRegion,
  type TypedArray,
} from '../arguments.js';
import { show } from '../errors.js';
import type { Place } from '../memory/objects.js';
import { checkOpen, type Parts } from '../parts.js';
import { access } from './access.js';

/** Either side of a transfer. */
export type Memory = ArrayBufferView | Region;

/** Longer arrays go to core as bytes, which it copies faster than it does other types. */
const MAX_SCRIPT_COPY_BYTES = 256;

function isTyped(memory: Memory): memory is TypedArray {
  return (
    ((memory as Partial<TypedArray>).BYTES_PER_ELEMENT ?? 0) > 0 && !(memory instanceof Uint8Array)
  );
}

/** Gives the local side's size. Bytes go with anything; two arrays of other types must match. */
function checkLocal(local: Memory, name: string, dest: Memory, source: Memory): number {
  if (!ArrayBuffer.isView(local) && !isRegion(local)) {
    throw invalid(`${name} must be a typed array, DataView or Region, not ${show(local)}.`);
  }
  if (dest.constructor !== source.constructor && isTyped(dest) && isTyped(source)) {
    checkSameType(dest, source);
  }
  // V8 inlines `length`, but calls a getter for `byteLength`.
  const { length, BYTES_PER_ELEMENT } = local as Partial<TypedArray>;
  const byteLength = length === undefined ? local.byteLength : length * BYTES_PER_ELEMENT!;
  if (byteLength === 0 && ArrayBuffer.isView(local)) checkAttached(local);
  return byteLength;
}

/** Checks the source of a put, and gives what to hand to core. */
export function sourceFor(place: Place, dest: Memory, source: Memory): Memory {
  const byteLength = checkLocal(source, 'The source', dest, source);
  checkRoom(byteLength, place.byteLength, 'bytes');
  const recast = byteLength > MAX_SCRIPT_COPY_BYTES && byteLength <= 2 ** 31;
  return recast && ArrayBuffer.isView(source) ? bytesOf(source) : source;
}

/**
 * Such a put usually sets a flag that a PE waits for. The destination's checks cover a source of
 * its class.
 */
function isOneElement(place: Place, dest: Memory, source: Memory | undefined): boolean {
  return (
    (source as Partial<TypedArray> | undefined)?.length === 1 &&
    source!.constructor === dest.constructor &&
    place.byteLength > 0
  );
}

export function put(
  parts: Parts,
  dest: Memory,
  source: Memory,
  rank: number,
  options?: TransferOptions,
): Promise<void> {
  checkOpen(parts);
  const place = parts.objects.locate(dest, 'The destination');
  const single = isOneElement(place, dest, source);
  const data = single ? source : sourceFor(place, dest, source);
  const { segment, offset } = place;
  const link = parts.completion.use(parts.links.to(rank));
  const remote = link.ready(segment);
  if (remote === undefined) return putLater(parts, segment, offset, data, rank, options);
  if (single) parts.recentPut.remember(dest, source, link, remote, offset);
  return remote.put(data, offset, options);
}

// A separate function, since one that holds a closure allocates the closure's context on every
// call.
function putLater(
  parts: Parts,
  segment: Place['segment'],
  offset: number,
  source: Memory,
  rank: number,
  options: TransferOptions | undefined,
): Promise<void> {
  return access(parts, rank, segment, options, (remote, given) =>
    remote.put(source, offset, given),
  );
}

export function get(
  parts: Parts,
  dest: Memory,
  source: Memory,
  rank: number,
  options?: TransferOptions,
): Promise<void> {
  checkOpen(parts);
  const { segment, offset, byteLength } = parts.objects.locate(source, 'The source');
  const room = checkLocal(dest, 'The destination', dest, source);
  checkRoom(byteLength, room, 'bytes');
  return access(parts, rank, segment, options, (remote, given) =>
    room === byteLength
      ? remote.get(dest, offset, given)
      : remote.getRanges(dest, { from: [offset], to: [0], lengths: [byteLength] }, given),
  );
}
