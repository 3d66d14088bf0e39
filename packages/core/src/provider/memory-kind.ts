import type { Plan } from './plan.js';
import type { Descriptor } from './descriptor.js';

/** What memory of every kind has. */
interface AllocationBase {
  /** The name of its memory kind. */
  readonly kind: string;
  /** Its size. */
  readonly byteLength: number;
  /** In this process, or 0 where it cannot be known. */
  readonly address: bigint;
  /** Callbacks that run before `free`. A transport adds one to undo a registration or the like. */
  beforeFree?: Set<() => void>;
  /** Called once, when no transfer, no peer and no view uses it any more. */
  free(): void;
}

/** Memory that the CPU can touch. */
export interface HostAllocation extends AllocationBase {
  /** Tells it from device memory. */
  readonly kind: 'host';
  /** It comes from `Platform.mapFile`. A peer may map it only if that peer supports mapped files. */
  readonly isFile?: boolean;
  /** A new view, if possible on a buffer of its own. */
  openView(offset: number, byteLength: number): Uint8Array;
  /**
   * Detaches the view's buffer, if that can be done without harm to other views. Keep no reference to
   * it: if the application had the view, `free` waits until that buffer is garbage-collected.
   */
  closeView(view: Uint8Array): void;
  /** For a mapping of a peer's memory: from now on, stores stay private. */
  isolate?(): void;
  /**
   * Called at most once, if `free` is delayed until views have been garbage-collected. Release all
   * but the pages, such as a descriptor. Nothing but `free` is called after it.
   */
  linger?(): void;
}

/** Memory that only its kind can copy. */
export interface DeviceAllocation extends AllocationBase {
  /** The device's number in this process. */
  readonly device: number;
  /** The device's place on the bus, such as `0000:10:1c.0`, by which the nearest NIC is found. */
  readonly pciAddress?: string | undefined;
  /**
   * Set by `free` while peers still have the memory mapped. Freeing a wrapped region waits for it,
   * since the library that owns the memory may free it next.
   */
  unmapped?: Promise<unknown> | undefined;
  /**
   * For a NIC to register: the allocation starts at `offset` in this dma-buf, whose descriptor the
   * caller closes. Throws HAWSER_UNSUPPORTED where the driver has no such thing.
   */
  dmaBuf?(): { readonly descriptor: Descriptor; readonly offset: number };
}

/** One block of memory, which regions are parts of. */
export type Allocation = HostAllocation | DeviceAllocation;

/** A sort of memory, as named in `allocate(n, { memory })`. */
export interface MemoryKind {
  /** The part before the colon in `cuda:1`. */
  readonly name: string;
  /** Gives zeroed memory. `device` is the number after the colon in `cuda:1`, or 0. */
  allocate(byteLength: number, device: number): Allocation;
  /** Describes memory that another library owns. Its `free` leaves the memory alone. */
  wrap?(address: bigint, byteLength: number, device: number | undefined): Allocation;
  /** Present on every kind but `host`. */
  readonly engine?: CopyEngine;
  /** Called once, as the context closes. Allocations that peers still hold are freed later. */
  close?(): void;
}

/** Host memory that a device reaches in place, for the length of one transfer. */
export interface PinnedMemory {
  /** The same bytes at the same offsets. It goes wherever the kind's staging memory does. */
  readonly allocation: HostAllocation;
  /** Called once, when the transfer is over. */
  release(): void;
}

/** How a device kind's bytes are reached. */
export interface CopyEngine {
  /** Host memory that this kind's devices can copy to and from. Core pools it. */
  allocateStaging(byteLength: number, near: DeviceAllocation | undefined): HostAllocation;
  /** Each side is an allocation of this kind, or its staging memory. It queues what cannot start. */
  copy(target: Allocation, source: Allocation, plan: Plan): Promise<void>;
  /** Many pieces of any size between the same two allocations, as one copy. */
  copyRanges?(target: Allocation, source: Allocation, plans: readonly Plan[]): Promise<void>;
  /**
   * Lets this kind's devices reach, in place, the bytes of `host` that the plans touch on that side.
   * Core stages them if it gives nothing, so the engine reports a refusal itself.
   */
  pin?(
    host: HostAllocation,
    plans: readonly Plan[],
    side: 'source' | 'target',
    near: DeviceAllocation | undefined,
  ): PinnedMemory | undefined | Promise<PinnedMemory | undefined>;
  /** Waits for the work now queued on a caller's stream. */
  waitForStream?(stream: bigint, near: DeviceAllocation | undefined): Promise<void>;
  /** Waits for a caller's event. */
  waitForEvent?(event: bigint, near: DeviceAllocation | undefined): Promise<void>;
}
