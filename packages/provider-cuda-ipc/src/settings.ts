import type { Settings, Values } from '@hawser/core/provider';

export const settings = {
  cache: {
    type: 'boolean',
    default: true,
    otherVariables: ['MPIR_CVAR_CH4_IPC_GPU_HANDLE_CACHE', 'UCX_CUDA_IPC_CACHE'],
    help: "Whether to keep peers' memory mapped between transfers, and to remember which handles they hold.",
  },
  cacheEntries: {
    type: 'integer',
    default: 1024,
    min: 0,
    help: 'How many mappings to keep. Beyond that, the least recently used idle ones are closed.',
  },
  cacheBytes: {
    type: 'size',
    default: 2 ** 39,
    help: "How much of peers' memory to keep mapped. Beyond that, the least recently used idle mappings are closed.",
  },
  pinnedBytes: {
    type: 'size',
    default: undefined,
    help: "How much host memory to keep pinned, so that GPUs reach it in place. By default, half of the host's or the container's memory. With 0, all is staged.",
  },
  minMessage: {
    type: 'size',
    default: 32 << 10,
    help: 'Shorter messages from CUDA memory are staged through the host, and longer ones are read in place.',
  },
  engine: {
    type: 'choice',
    choices: ['auto', 'kernel', 'copy'],
    default: 'auto',
    help: "What copies on a GPU: our kernel, the driver's copy engine, or for each transfer whichever is faster.",
  },
  nvtx: {
    type: 'boolean',
    default: false,
    help: 'Whether to mark copies, and the opening of mappings, with NVTX ranges.',
  },
  spin: {
    type: 'integer',
    default: 500,
    min: 0,
    max: 1_000_000,
    help: 'How many microseconds to poll for a GPU copy before sleeping. Copies to or from the host poll that long per 16 MiB, up to 128 MiB.',
  },
} as const satisfies Settings;

export type CudaSettings = Values<typeof settings>;
