import type { Settings, Values } from '../provider/settings.js';

/** The section `shmem` of `settings`. It is declared here so that every context knows its names. */
export const shmemSettings = {
  heapSize: {
    type: 'size',
    default: undefined,
    min: 0,
    help: "The size of the symmetric heap's first segment. Unset, it is SHMEM_SYMMETRIC_SIZE, or else 64 MiB. The heap grows past it as needed.",
  },
  connect: {
    type: 'choice',
    choices: ['lazy', 'eager'],
    default: 'lazy',
    help: "Whether a PE connects to another, and fetches a segment's key, on first use or for all PEs at the start.",
  },
  connectsAtOnce: {
    type: 'integer',
    default: 8,
    min: 1,
    help: 'How many connections a PE makes at a time, when it connects to all.',
  },
  disconnectsAtOnce: {
    type: 'integer',
    default: 8,
    min: 1,
    help: 'How many connections a PE closes at a time in finalize.',
  },
  jobSecret: {
    type: 'string',
    default: undefined,
    secret: true,
    otherVariables: ['HAWSER_JOB_SECRET'],
    help: 'The secret that the PEs of a job without MPI share. A job on several hosts needs one.',
  },
  jobPort: {
    type: 'integer',
    default: undefined,
    min: 1,
    max: 65535,
    help: 'The port at which the PEs of a job without MPI meet. Unset, it is MASTER_PORT, or the next one where torchrun holds that.',
  },
  startTimeout: {
    type: 'integer',
    default: 600_000,
    min: 0,
    max: 2_000_000_000,
    help: 'How many milliseconds init waits for the other PEs to call it. 0 is for ever.',
  },
} as const satisfies Settings;

export type ShmemSettings = Values<typeof shmemSettings>;
