import { type ErrorCode, HawserError } from '@hawser/core/provider';
import { type NeuronAddon, neuronAddon } from '@hawser/native';

const TAKEN = 'A core belongs to one process. Give each its own with NEURON_RT_VISIBLE_CORES.';

const meanings: Partial<Record<string, readonly [ErrorCode, string]>> = {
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

/** `fallback` is the code for errors that have no better one. */
export function fromRuntime(
  cause: unknown,
  doing: string,
  fallback: ErrorCode = 'HAWSER_NO_DEVICE',
): HawserError {
  if (cause instanceof HawserError) return cause;
  const { code, message } = cause as NodeJS.ErrnoException;
  const unclaimed = message.startsWith('nrt_init') ? `Check neuron-ls. ${TAKEN}` : '';
  const meaning = meanings[code ?? ''];
  return new HawserError(
    meaning?.[0] ?? fallback,
    `Could not ${doing} (${message}). ${unclaimed || (meaning?.[1] ?? '')}`.trim(),
    { cause },
  );
}

export function runtime<T>(
  doing: string,
  call: (native: NeuronAddon) => T,
  fallback?: ErrorCode,
): T {
  try {
    return call(neuronAddon());
  } catch (error) {
    throw fromRuntime(error, doing, fallback);
  }
}
