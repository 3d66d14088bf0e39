import { type Addon, addon, type Handle } from './addon.js';

interface SynapseAddon extends Addon {
  /** The address is where the allocation starts. */
  synapseDmaBuf(address: bigint, byteLength: number): Handle<'descriptor'>;
}

/** The addon, typed for libSynapse. Throws the reason if it does not load. */
export const synapseAddon = addon as () => SynapseAddon;
