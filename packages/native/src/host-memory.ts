import type { Descriptor, HostAllocation } from '@hawser/core/provider';
import { addon, type Handle, system } from './addon.js';
import { handleOf, NativeDescriptor } from './descriptor.js';
import { countLingering } from './lingering.js';

/** Native memory that the CPU can touch. Each view has a buffer of its own, which keeps it mapped. */
export class HostMemory implements HostAllocation {
  readonly kind = 'host';
  readonly address: bigint;
  private uncount: (() => void) | undefined;

  constructor(
    readonly handle: Handle<'memory'>,
    readonly byteLength: number,
  ) {
    this.address = addon().addressOf(handle);
  }

  openView(offset: number, byteLength: number): Uint8Array {
    if (byteLength === 0) return new Uint8Array(0);
    return new Uint8Array(addon().openWindow(this.handle, offset, byteLength));
  }

  closeView(view: Uint8Array): void {
    if (view.buffer.byteLength > 0) addon().closeWindow(view.buffer);
  }

  linger(): void {
    this.uncount = countLingering(this.byteLength);
  }

  free(): void {
    addon().release(this.handle);
    this.uncount?.();
    this.uncount = undefined;
  }
}

/** A mapping of a segment. Unless it is `shared`, its stores stay in this process. */
export class Mapping extends HostMemory {
  /** Its maker promises that nothing stores into it, so it always shows the segment's own pages. */
  neverWritten = false;

  constructor(
    segment: Descriptor | undefined,
    byteLength: number,
    public shared: boolean,
  ) {
    super(
      system((native) => native.mapSegment(handleOf(segment), byteLength, shared)),
      byteLength,
    );
  }

  isolate(): void {
    if (this.shared) system((native) => native.isolateMapping(this.handle));
    this.shared = false;
  }

  override linger(): void {
    addon().dropMappingDescriptor(this.handle);
    super.linger();
  }
}

/** Gives `make` a share of the descriptor to keep, and closes that if it throws. */
export function withShare<T>(descriptor: Descriptor, make: (own: NativeDescriptor) => T): T {
  const own = new NativeDescriptor(addon().shareDescriptor(handleOf(descriptor)));
  try {
    return make(own);
  } catch (error) {
    own.close();
    throw error;
  }
}

/** Anonymous memory of a sealed size, which other processes can map. Nothing is left after a crash. */
export class Segment extends Mapping {
  private constructor(
    readonly descriptor: NativeDescriptor,
    byteLength: number,
    shared = true,
  ) {
    super(descriptor, byteLength, shared);
  }

  /** Maps a peer's segment so that it can be passed on. The descriptor is borrowed for the call. */
  static open(descriptor: Descriptor, byteLength: number, shared: boolean): Segment {
    return withShare(descriptor, (own) => new Segment(own, byteLength, shared));
  }

  /** With `soleWriter`, no later mapping can write to it, where the kernel can see to that. */
  static create(byteLength: number, soleWriter = false): Segment {
    const descriptor = new NativeDescriptor(system((native) => native.createSegment(byteLength)));
    try {
      const segment = new Segment(descriptor, byteLength);
      system((native) => native.sealSegment(descriptor.handle, soleWriter));
      return segment;
    } catch (error) {
      descriptor.close();
      throw error;
    }
  }

  override linger(): void {
    this.descriptor.close();
    super.linger();
  }

  override free(): void {
    // The mapping goes last, since it frees large segments off this thread.
    this.descriptor.close();
    super.free();
  }
}
