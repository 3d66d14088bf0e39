import type { Settings } from '@hawser/core/provider';

export const settings = {
  spin: {
    type: 'integer',
    default: 500,
    min: 0,
    max: 1_000_000,
    help: 'How many microseconds to poll for a copy on the GPU, before a thread waits for it instead.',
  },
} as const satisfies Settings;
