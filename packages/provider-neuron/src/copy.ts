import type { Allocation, Plan } from '@hawser/core/provider';
import { type HostMemory, neuronAddon, planArguments } from '@hawser/native';
import type { NeuronAllocation } from './allocation.js';
import { fromRuntime } from './runtime.js';

let last: Promise<unknown> = Promise.resolve();

/**
 * The runtime's copies block, and run one at a time. Queueing them here ties up only one of libuv's
 * threads.
 */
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
