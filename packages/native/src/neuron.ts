import { type Addon, addon, type Handle, type PlanArguments } from './addon.js';

type Memory = Handle<'memory'>;

/** Errors from the runtime have the code `NRT_<status>`. */
export interface NeuronAddon extends Addon {
  /** Loads the runtime, and calls nothing in it. */
  neuronLoad(): void;
  /** It claims none. Once this process has claimed its cores, `claimed` is true. */
  neuronCores(): { total: number; visible: number; claimed: boolean };
  /** Claims the visible cores for this process, once. */
  neuronClaim(): void;
  neuronAllocate(core: number, byteLength: number): Memory;
  /** Of an allocation that any thread of this process made. It keeps that alive. */
  neuronSlice(address: bigint, byteLength: number): Memory;
  neuronCoreOf(tensor: Memory): number;
  neuronCopy(target: Memory, source: Memory, ...plan: PlanArguments): Promise<void>;
  neuronNearestNic(tensor: Memory): string | undefined;
  /** Random bytes that all threads of this process share. It loads nothing. */
  neuronProcessSecret(): Buffer;
}

/** The addon, typed for libnrt. Throws the reason if it does not load. */
export const neuronAddon = addon as () => NeuronAddon;
