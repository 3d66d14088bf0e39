import { type Addon, addon, type Handle, type PlanArguments } from './addon.js';

type Memory = Handle<'memory'>;
type Device = Handle<'device'>;
type Queue = Handle<'queue'>;
type Mark = Handle<'mark'>;
type Fd = Handle<'descriptor'>;

interface PointerFacts {
  readonly ordinal: number;
  readonly bufferId: bigint;
  readonly managed: boolean;
  /** Whether cuIpcGetMemHandle takes it. */
  readonly ipc: boolean;
  readonly pooled: boolean;
}

/** The addon's functions for libcuda. */
export interface CudaAddon extends Addon {
  cudaListDevices(): { uuid: Buffer; name: string; bus: string }[];
  cudaOpenDevice(ordinal: number): Device;
  /** Whether `from` now reaches the memory of `to` without passing through the host. */
  cudaEnablePeer(from: Device, to: Device): boolean;
  /** The same on every thread, and in no other process. */
  cudaProcessName(): string;

  cudaAllocate(device: Device, byteLength: number): Memory;
  cudaAllocatePinned(device: Device, byteLength: number): Memory;
  /** Gives nothing unless a GPU's memory is there. */
  cudaDescribe(address: bigint): PointerFacts | undefined;
  /** The allocation, or the VMM chunk, that the address lies in. */
  cudaRangeOf(device: Device, address: bigint): { base: bigint; size: number };
  /** Another library's memory, which is never freed here. */
  cudaBorrow(device: Device, base: bigint, size: number): Memory;
  cudaSizeOf(memory: Memory): number;
  /** Gives an id that is never used again, by which any thread finds the memory while it lives. */
  cudaEnrol(memory: Memory): number;
  cudaFind(id: number): Memory;

  /** Maps a segment once more, with none of it pinned. */
  cudaAliasSegment(device: Device, segment: Fd, byteLength: number, writable: boolean): Memory;
  /** Registers each range, given by offset and length. Those before a failure stay registered. */
  cudaPin(alias: Memory, ranges: readonly number[]): Promise<void>;
  /** Releases the handle, and unregisters and unmaps on another thread. */
  cudaDropAlias(alias: Memory): Promise<void>;

  /**
   * Calls `work` with a context current, so that a library which it calls makes none that lasts. Where
   * there is no driver or no GPU to be had, it only calls `work`.
   */
  cudaInAnyContext<T>(work: () => T): T;

  cudaExportIpc(memory: Memory): Buffer;
  cudaExportChunk(memory: Memory, offset: number): Fd;
  cudaExportPooled(memory: Memory): { pool: Fd; handle: Buffer };
  cudaExportDmaBuf(
    memory: Memory,
    offset: number,
    byteLength: number,
  ): { descriptor: Fd; offset: number };

  cudaImportIpc(device: Device, handle: Uint8Array): Memory;
  cudaImportPooled(device: Device, pool: Fd, handle: Uint8Array): Memory;
  cudaReserve(device: Device, size: number): Memory;
  cudaAppendChunk(reserved: Memory, chunk: Fd, size: number): void;
  /** Lets a GPU reach imported chunks, or an imported pool. */
  cudaAllow(memory: Memory, device: Device): void;

  cudaLoadKernel(device: Device, ptx: string): Handle<'kernel'>;
  /** Whether the driver takes many copies to or from the host in one call. */
  cudaHasBatches(): boolean;
  cudaCreateQueue(device: Device): Queue;
  /**
   * `runs` is (target, source, count) over and over, and each takes so many (to, from, size) of
   * `rows`. Without a kernel, the copy engine does one run. If it throws, the queue has run dry.
   */
  cudaSubmit(
    queue: Queue,
    runs: readonly (Memory | number)[],
    rows: Float64Array,
    kernel?: Handle<'kernel'>,
    tiles?: number,
    threads?: number,
  ): void;
  /** The same for one plan. A block has `threads` for one tile of each of `group` pages. */
  cudaSubmitPages(
    queue: Queue,
    kernel: Handle<'kernel'>,
    tileBytes: number,
    threads: number,
    group: number,
    target: Memory,
    source: Memory,
    ...plan: PlanArguments
  ): void;
  /**
   * The same for pages of several pairs of `memories`, each a target and a source. A pair has a
   * (targetOffset, sourceOffset, count) in `runs`, and its target's and source's pages in `indices`.
   */
  cudaSubmitPageRuns(
    queue: Queue,
    kernel: Handle<'kernel'>,
    tileBytes: number,
    threads: number,
    group: number,
    pageBytes: number,
    runs: Float64Array,
    indices: Uint32Array,
    ...memories: Memory[]
  ): void;
  /** The same for one piece, by one block. The target must be the queue's GPU's own memory. */
  cudaSubmitShort(
    queue: Queue,
    kernel: Handle<'kernel'>,
    target: Memory,
    source: Memory,
    to: number,
    from: number,
    size: number,
  ): void;
  /** How many more submissions have finished. If it throws, all that were in flight have failed. */
  cudaPoll(queue: Queue, spinMicroseconds: number): number;
  cudaWaitForQueue(queue: Queue): Promise<void>;

  /** Both give nothing where the work is already done. */
  cudaMarkStream(device: Device, stream: bigint): Mark | undefined;
  cudaMarkEvent(device: Device, event: bigint): Mark | undefined;
  cudaHappened(mark: Mark): boolean;

  nvtxStart(name: string): bigint;
  nvtxEnd(range: bigint): void;
}

/** The addon, typed for libcuda. Throws the reason if it does not load. */
export const cudaAddon = addon as () => CudaAddon;
