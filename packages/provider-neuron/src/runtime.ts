import { libraryCalls, type Meaning, neuronAddon } from '@hawser/native';

const TAKEN = 'A core belongs to one process. Give each its own with NEURON_RT_VISIBLE_CORES.';

const meanings: Partial<Record<string, Meaning>> = {
  NRT_NO_LIBRARY: [
    'HAWSER_NO_DEVICE',
    'On a Trainium or Inferentia instance, install aws-neuronx-runtime-lib.',
  ],
  NRT_UNKNOWN_ADDRESS: [
    'HAWSER_INVALID_ARGUMENT',
    'The runtime copies only by tensor, so only memory that Hawser allocated can be wrapped.',
  ],
  ERANGE: ['HAWSER_OUT_OF_RANGE', ''],
  NRT_4: ['HAWSER_NO_RESOURCE', 'Free some device memory, or ask for less.'],
  NRT_9: ['HAWSER_NO_RESOURCE', TAKEN],
  NRT_11: ['HAWSER_NO_RESOURCE', 'Free some host memory.'],
};

export const { call: runtime, explain: fromRuntime } = libraryCalls(
  neuronAddon,
  ({ code = '', message }) =>
    message.startsWith('nrt_init')
      ? [meanings[code]?.[0], `Check neuron-ls. ${TAKEN}`]
      : meanings[code],
);
