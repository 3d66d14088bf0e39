import type { DeviceAllocation } from '@hawser/core/provider';
import { type Handle, neuronAddon } from '@hawser/native';
import { runtime } from './runtime.js';

/**
 * A tensor, or a slice of one. It offers no dma-buf, so a NIC registers it by address. With a
 * dma-buf, Neuron's driver would close the descriptor's number at deregistration, even if it had
 * been reused.
 */
export class NeuronAllocation implements DeviceAllocation {
  readonly kind = 'neuron';
  readonly device: number;
  readonly address: bigint;
  /** The address of the NIC that the runtime says is attached to the core. */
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

  free(): void {
    neuronAddon().release(this.handle);
  }
}
