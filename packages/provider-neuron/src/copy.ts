import type { Allocation, Plan } from '@hawser/core/provider';
import { type HostMemory, neuronAddon, planArguments } from '@hawser/native';
import type { NeuronAllocation } from './allocation.js';
import { fromRuntime } from './runtime.js';

let last: Promise<unknown> = Promise.resolve();

/** The runtime's copies block and take turns, so one at a time holds a thread of libuv's pool. */
export function copy(target: Allocation, source: Allocation, plan: Plan): Promise<void> {
  const handleOf = (side: Allocation) => (side as NeuronAllocation | HostMemory).handle;
  const copied = last
    .then(() =>
      neuronAddon().neuronCopy(handleOf(target), handleOf(source), ...planArguments(plan)),
    )
    .catch((error: unknown) => {
      throw fromRuntime(error, 'copy Neuron memory');
    });
  last = copied.catch(() => undefined);
  return copied;
}
