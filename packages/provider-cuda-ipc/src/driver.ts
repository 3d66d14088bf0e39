import { HawserError } from '@hawser/core/provider';
import { cudaAddon, libraryCalls, type Meaning } from '@hawser/native';

const meanings: Partial<Record<string, Meaning>> = {
  CUDA_NO_DRIVER: [
    'HAWSER_NO_DEVICE',
    'Install an NVIDIA driver for CUDA 12 or later; in a container, pass the GPU in.',
  ],
  CUDA_ERROR_NO_DEVICE: ['HAWSER_NO_DEVICE', 'Check nvidia-smi and CUDA_VISIBLE_DEVICES.'],
  CUDA_ERROR_DEVICE_UNAVAILABLE: [
    'HAWSER_NO_DEVICE',
    'Another process has that GPU to itself. Check the compute mode in nvidia-smi.',
  ],
  CUDA_ERROR_STUB_LIBRARY: [
    'HAWSER_NO_DEVICE',
    "Take the toolkit's stubs folder off the library path.",
  ],
  CUDA_ERROR_OUT_OF_MEMORY: ['HAWSER_NO_RESOURCE', 'Free some GPU memory, or ask for less.'],
  CUDA_ERROR_ALREADY_MAPPED: [
    'HAWSER_NO_RESOURCE',
    "An older mapping of that peer's memory is in the way, and in use. Try again once it is not.",
  ],
};

export const { call: driver, explain: fromDriver } = libraryCalls(
  cudaAddon,
  ({ code = '' }) => meanings[code],
);

/**
 * HAWSER_UNREACHABLE makes core take another route, which is right for a GPU that will not open.
 */
export function asUnreachable(error: unknown): unknown {
  if (!(error instanceof HawserError) || error.code !== 'HAWSER_NO_DEVICE') return error;
  return new HawserError('HAWSER_UNREACHABLE', error.message, { cause: error.cause });
}
