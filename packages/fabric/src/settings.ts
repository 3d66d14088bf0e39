import type { Settings } from '@hawser/core/provider';

/** The settings that every transport over libfabric has. */
export const sharedSettings = {
  stripes: {
    type: 'integer',
    default: 4,
    min: 1,
    max: 64,
    help: 'The most NICs that one allocation is registered with, and one transfer is spread over.',
  },
  disableP2p: {
    type: 'boolean',
    default: false,
    otherVariables: ['FI_HMEM_DISABLE_P2P'],
    help: 'Switches peer-to-peer off for every kind of device memory.',
  },
  cacheEntries: {
    type: 'integer',
    default: 1024,
    min: 0,
    help: 'The most allocations that stay registered between transfers.',
  },
  cacheSize: {
    type: 'size',
    default: 2 ** 37,
    min: 0,
    help: 'The most bytes that stay registered between transfers.',
  },
  minLockedMemory: {
    type: 'size',
    default: 256 << 20,
    min: 0,
    help: 'The transport is not used where the limit on locked memory is lower than this.',
  },
  connectTimeout: {
    type: 'integer',
    default: 5000,
    min: 1,
    max: 2 ** 31 - 1,
    help: "How many milliseconds to wait for a peer's first packet, before taking another transport.",
  },
  timeout: {
    type: 'integer',
    default: 30_000,
    min: 1,
    max: 2 ** 31 - 1,
    help: 'After how many milliseconds without progress a route between two NICs is given up. Losing the last route loses the peer.',
  },
} as const satisfies Settings;
