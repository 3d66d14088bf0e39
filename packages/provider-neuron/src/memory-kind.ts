import { type CopyEngine, HawserError, type MemoryKind } from '@hawser/core/provider';
import { Segment } from '@hawser/native';
import { NeuronAllocation } from './allocation.js';
import { copy } from './copy.js';
import { claimCore, countCores } from './cores.js';
import { runtime } from './runtime.js';
import type { NeuronSettings } from './settings.js';

export class NeuronMemory implements MemoryKind {
  readonly name = 'neuron';
  readonly engine: CopyEngine = {
    allocateStaging: (byteLength) => Segment.create(byteLength),
    copy,
  };

  constructor(private readonly settings: NeuronSettings) {}

  allocate(byteLength: number, core: number): NeuronAllocation {
    claimCore(core, this.settings);
    const tensor = runtime(
      `allocate ${byteLength} bytes on neuron:${core}`,
      (native) => native.neuronAllocate(core, Math.max(1, byteLength)),
      'HAWSER_NO_RESOURCE',
    );
    return new NeuronAllocation(tensor, byteLength);
  }

  wrap(address: bigint, byteLength: number, core: number | undefined): NeuronAllocation {
    countCores();
    const slice = NeuronAllocation.sliceAt(address, byteLength);
    if (slice.device === (core ?? slice.device)) return slice;
    slice.free();
    throw new HawserError('HAWSER_INVALID_ARGUMENT', `That address is on neuron:${slice.device}.`);
  }
}
