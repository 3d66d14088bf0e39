import {
  type Allocation,
  HawserError,
  type MemoryDomain,
  type PackedKey,
  type Parcel,
  type RemoteAllocation,
  type RemoteKey,
} from '@hawser/core/provider';
import { NeuronAllocation } from './allocation.js';

export interface NeuronKey extends RemoteKey {
  readonly allocation: NeuronAllocation;
}

/** Within one process, a key is an address, and the importer takes a slice there. */
export const neuronDomain: MemoryDomain = {
  kinds: ['neuron'],

  pack: ({ address }: Allocation): PackedKey => ({ details: String(address) }),

  unpack({ details }: Parcel, { byteLength, access }: RemoteAllocation): NeuronKey {
    if (typeof details !== 'string' || !/^\d{1,20}$/.test(details)) {
      throw new HawserError('HAWSER_PROTOCOL', 'The peer sent a malformed Neuron key.');
    }
    const map = (): NeuronAllocation => NeuronAllocation.sliceAt(BigInt(details), byteLength);
    const allocation = map();
    // A slice has no copy-on-write, so a read-only key cannot be mapped.
    return {
      allocation,
      map: access === 'read-write' ? map : undefined,
      release: () => allocation.free(),
    };
  },
};
