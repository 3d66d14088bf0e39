import { type Addon, addon, type Handle } from './addon.js';

interface SynapseAddon extends Addon {
  /** The address is where the allocation starts. */
  synapseDmaBuf(address: bigint, byteLength: number): Handle<'descriptor'>;
}

export const synapseAddon = addon as () => SynapseAddon;
