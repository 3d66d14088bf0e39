import type { Settings, Values } from '@hawser/core/provider';

export const MIN_RING_BYTES = 4 << 10;
export const MAX_RING_BYTES = 16 << 20;

export const settings = {
  ringSize: {
    type: 'size',
    default: 2 << 20,
    min: MIN_RING_BYTES,
    max: MAX_RING_BYTES,
    help: "The size of the ring that each peer's packets arrive in. A packet takes up to a quarter of it. Long messages were a fifth slower with 1 MiB, and little faster with 4 MiB.",
  },
  crossMemoryAttach: {
    type: 'boolean',
    default: true,
    help: "Whether to reach a peer's registered buffers with process_vm_readv and process_vm_writev, where the kernel allows it.",
  },
} as const satisfies Settings;

export type ShmSettings = Values<typeof settings>;
