import type { Descriptor, DeviceAllocation } from '@hawser/core/provider';
import { type Handle, NativeDescriptor, neuronAddon } from '@hawser/native';
import { fromRuntime, runtime } from './runtime.js';

/** A tensor, or a slice of one. */
export class NeuronAllocation implements DeviceAllocation {
  readonly kind = 'neuron';
  readonly device: number;
  readonly address: bigint;
  /** That of the NIC which the runtime says is attached to the core. */
  readonly pciAddress: string | undefined;

  constructor(
    readonly handle: Handle<'memory'>,
    readonly byteLength: number,
  ) {
    const native = neuronAddon();
    this.device = native.neuronCoreOf(handle);
    this.address = native.addressOf(handle);
    this.pciAddress = native.neuronNearestNic(handle);
  }

  /** It shares its storage with an allocation of this process, and may outlive that. */
  static sliceAt(address: bigint, byteLength: number): NeuronAllocation {
    const slice = runtime(
      'find Neuron memory at that address',
      (native) => native.neuronSlice(address, Math.max(1, byteLength)),
      'HAWSER_INVALID_ARGUMENT',
    );
    return new NeuronAllocation(slice, byteLength);
  }

  dmaBuf(): { descriptor: Descriptor; offset: number } {
    try {
      const { descriptor, offset } = neuronAddon().neuronDmaBuf(this.handle);
      return { descriptor: new NativeDescriptor(descriptor), offset };
    } catch (cause) {
      // NRT_RESOURCE is a real failure. Any other status means that the driver has no dma-bufs.
      throw fromRuntime(cause, 'export Neuron memory as a dma-buf', 'HAWSER_UNSUPPORTED');
    }
  }

  free(): void {
    neuronAddon().release(this.handle);
  }
}
