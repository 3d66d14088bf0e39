import { getSystemErrorName } from 'node:util';
import { HawserError, type Plan } from '@hawser/core/provider';
import { loadAddon } from './loader.js';
import { isNode } from './runtime.js';

declare const kind: unique symbol;

/** Something native. It lives until it is released or collected, and native work is done with it. */
export interface Handle<Kind extends string = string> {
  readonly [kind]: Kind;
}

type Fd = Handle<'descriptor'>;
type Memory = Handle<'memory'>;

type Table = Uint32Array | undefined;
export type PlanArguments = [
  targetOffset: number,
  sourceOffset: number,
  pieceBytes: number,
  count: number,
  targetPages: Table,
  sourcePages: Table,
];

/**
 * The addon's general functions; those for a library are declared in a file named for it. Each checks
 * its arguments, and throws errors with a `code` or an `errno`.
 */
export interface Addon {
  release(handle: Handle): void;
  addressOf(memory: Memory | ArrayBufferView): bigint;
  wrapHostMemory(address: bigint, byteLength: number): Memory;
  openWindow(memory: Memory, offset: number, byteLength: number): ArrayBuffer;
  closeWindow(window: ArrayBufferLike): void;
  /** Has V8 count this much more external memory than there is. */
  setBallast(byteLength: number): void;

  /** The environment that libraries read, which in a worker is not `process.env`. */
  getVariable(name: string): string | undefined;
  setVariable(name: string, value: string | undefined): void;

  createSegment(byteLength: number): Fd;
  sealSegment(segment: Fd, againstWriters: boolean): void;
  mapSegment(segment: Fd, byteLength: number, shared: boolean): Memory;
  openFile(path: string): Fd;
  sizeOfFile(file: Fd): number;
  mapFile(file: Fd, byteLength: number): Memory;
  isolateMapping(mapping: Memory): void;
  /** The mapping gives up its hold on the descriptor, and can no longer be isolated. */
  dropMappingDescriptor(mapping: Memory): void;
  holdLifeline(mapping: Memory): Handle<'lifeline'>;
  /** Another handle to the descriptor that it maps. */
  segmentOf(mapping: Memory): Fd;
  /** How much of the segment has pages. */
  residentBytes(segment: Fd): number;
  /**
   * Rejects with the code `WRITTEN` if a private mapping has pages of its own in these ranges, which
   * are offsets and lengths in turn.
   */
  checkUnwritten(mapping: Memory, ranges: readonly number[]): Promise<void>;
  joinBarriers(): Promise<void>;
  barrierEverywhere(): boolean;

  shareDescriptor(descriptor: Fd): Fd;
  socketListen(path: string): Fd;
  socketConnect(path: string): Fd;
  socketAccept(server: Fd): Fd | undefined;
  socketInherit(descriptor: number): Fd;
  socketPeer(socket: Fd): number;
  /** Both give -1 where the call would block. */
  socketSend(socket: Fd, bytes: Uint8Array, descriptors: Fd[]): number;
  socketReceive(socket: Fd, into: Uint8Array): number | [number, Fd[]];
  socketEnd(socket: Fd): void;
  readAhead(socket: number, into: Uint8Array): number;
  createWatcher(descriptor: Fd, onReady: () => void): Handle<'watcher'>;
  /** The same without libuv, at the cost of waking a thread. */
  createThreadWatcher(descriptor: Fd, onReady: () => void): Handle<'watcher'>;
  setWatcher(watcher: Handle<'watcher'>, read: boolean, write: boolean, keepAlive: boolean): void;

  copy(
    target: ArrayBufferView | Memory,
    source: ArrayBufferView | Memory,
    streaming: boolean,
    ...plan: PlanArguments
  ): void;
  copyAcross(pid: number, address: bigint, local: Uint8Array, write: boolean): void;
  allBelow(indices: Uint32Array, limit: number): boolean;
  isPinned(view: Uint8Array): boolean;
  copyInBackground(
    target: Uint8Array | Memory,
    source: Uint8Array | Memory,
    streaming: boolean,
    ...plan: PlanArguments
  ): Promise<void>;
}

let loaded: Addon | HawserError | undefined;

function load(): Addon | HawserError {
  const native = loadAddon() as Addon | HawserError;
  if (native instanceof HawserError) return native;
  // The addon's own two call libuv, which would end the process.
  if (!isNode) {
    native.createWatcher = (descriptor, onReady) => native.createThreadWatcher(descriptor, onReady);
    // This leaves every read to the event loop.
    native.readAhead = () => -1;
  }
  return native;
}

/** Whether the addon loads. */
export function hasAddon(): boolean {
  return !((loaded ??= load()) instanceof HawserError);
}

/** Throws the reason if it does not load. */
export function addon(): Addon {
  if ((loaded ??= load()) instanceof HawserError) throw loaded;
  return loaded;
}

/** Gives a failed system call's error the `code` that Node's own have. */
export function withCode(error: unknown): NodeJS.ErrnoException {
  const failure = error as NodeJS.ErrnoException;
  if (failure.errno !== undefined) failure.code ??= getSystemErrorName(failure.errno);
  return failure;
}

/** Calls the addon, and gives a failed system call's error its `code`. */
export function system<T>(call: (native: Addon) => T): T {
  try {
    return call(addon());
  } catch (error) {
    throw withCode(error);
  }
}

/** A plan, in the order in which the addon's copies take it. */
export function planArguments(plan: Plan): PlanArguments {
  const { targetOffset, sourceOffset, pieceBytes, count, targetPages, sourcePages } = plan;
  return [targetOffset, sourceOffset, pieceBytes, count, targetPages, sourcePages];
}
