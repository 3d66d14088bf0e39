import { type Addon, addon, type Handle } from './addon.js';

interface SynapseAddon extends Addon {
  /** A new dma-buf of all the HBM that Synapse allocates from on that device, and where that is. */
  synapseExportPool(device: number): {
    descriptor: Handle<'descriptor'>;
    address: bigint;
    byteLength: number;
  };
}

/** The addon, typed for libSynapse. Throws the reason if it does not load. */
export const synapseAddon = addon as () => SynapseAddon;
