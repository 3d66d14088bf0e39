import { type Addon, addon } from './addon.js';

/** The longest queues that one RDMA device has. */
export interface VerbsLimits {
  readonly name: string;
  readonly completions: number;
  /** For each connection. */
  readonly sends: number;
  /** 0 where connections cannot share their receives. */
  readonly sharedReceives: number;
}

interface VerbsAddon extends Addon {
  /** Loads libibverbs, and asks each device that opens. */
  verbsLimits(): VerbsLimits[];
}

/** The addon, typed for libibverbs. Throws the reason if it does not load. */
export const verbsAddon = addon as () => VerbsAddon;
