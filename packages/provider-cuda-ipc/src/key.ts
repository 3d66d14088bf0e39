// What an owner and an importer say to each other, all of it JSON on the control link.
//
//   key      to the importer, as the answer to core's `pack`: a `Key`, with `base` in hexadecimal.
//            It has a `handle` only if its sort is `ipc` and the peer is not known to hold that.
//   handle   the importer's request { id, first }, for a block that it has a key to. The answer is
//              ipc    { handle }
//              pool   { handle } and the pool's descriptor
//              vmm    { sizes } of some chunks from number `first` on, and a descriptor for each
//            or an error that says why the block cannot be shared.
//   freed    the owner's request { id, base }, when the last region in a block is gone. The importer
//            closes its mappings of that, and then answers. The owner frees the block after that.
import { HawserError } from '@hawser/core/provider';

const sorts = ['ipc', 'vmm', 'pool', 'managed'] as const;

/** From cuMemAlloc, cuMemCreate, a stream-ordered pool, or cuMemAllocManaged. */
export type Sort = (typeof sorts)[number];

/** A whole allocation of the driver's, or a run of VMM chunks, as its owner sees it. */
export interface BlockName {
  /** The owner never reuses an id, though the driver reuses addresses. */
  readonly id: number;
  /** The owner's GPU, in 32 hexadecimal digits. */
  readonly uuid: string;
  readonly base: bigint;
  readonly size: number;
  /** The 64 bytes of a CUDA IPC handle, in hexadecimal. */
  readonly handle?: string | undefined;
}

export interface Key extends BlockName {
  readonly sort: Sort;
  /** Where the exported memory starts, from `base`. */
  readonly offset: number;
  /** Any text that names the owner's process. Peers in that process need no handle. */
  readonly process: string;
}

export function malformed(what: string): HawserError {
  return new HawserError('HAWSER_PROTOCOL', `The peer sent a CUDA key with a bad ${what}.`);
}

export function field(details: unknown, name: string): unknown {
  return (details as Record<string, unknown> | null | undefined)?.[name];
}

export function asSize(value: unknown, name: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw malformed(name);
}

export const readSize = (details: unknown, name: string): number =>
  asSize(field(details, name), name);

function readText(details: unknown, name: string, pattern: RegExp): string {
  const value = field(details, name);
  if (typeof value === 'string' && pattern.test(value)) return value;
  throw malformed(name);
}

export const readHandle = (details: unknown): string =>
  readText(details, 'handle', /^[\da-f]{128}$/);

export const readBase = (details: unknown): bigint =>
  BigInt(`0x${readText(details, 'base', /^[\da-f]{1,16}$/)}`);

export function writeKey(key: Key): unknown {
  return { ...key, base: key.base.toString(16) };
}

export function readKey(details: unknown, byteLength: number): Key {
  const sort = sorts.find((each) => each === field(details, 'sort'));
  if (sort === undefined) throw malformed('sort');
  const key: Key = {
    id: readSize(details, 'id'),
    uuid: readText(details, 'uuid', /^[\da-f]{32}$/),
    base: readBase(details),
    size: readSize(details, 'size'),
    handle: field(details, 'handle') === undefined ? undefined : readHandle(details),
    sort,
    offset: readSize(details, 'offset'),
    process: readText(details, 'process', /^/),
  };
  if (key.size > 0 && key.offset + byteLength <= key.size) return key;
  throw malformed('range');
}
