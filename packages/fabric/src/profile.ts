import type { Cost, Thresholds, Values } from '@hawser/core/provider';
import type { FabricOffer, RailFacts } from '@hawser/native';
import type { sharedSettings } from './settings.js';

/** A NIC that a profile has chosen. */
export interface Nic {
  readonly name: string;
  readonly offer: FabricOffer;
  /** Such as `10.1.0.0/16`. Where two hosts have a subnet in common, only NICs in the same one talk. */
  readonly subnet?: string | undefined;
}

/** What a context's NICs are like, once they are open. */
export interface Traits {
  /** What a peer must have too, such as `efa-direct`. */
  readonly name: string;
  /** The most that one packet carries. */
  readonly eagerBytes: number;
  readonly rdmaRead: boolean;
  /** Whether libfabric does writes in software, so that a transfer needs its target to poll. */
  readonly softwareRma: boolean;
  /** Whether each route is a connection, whose closing stops all that is on its way. */
  readonly connected: boolean;
  /** Whether a NIC answers only those whose addresses it has been given. */
  readonly knownPeersOnly: boolean;
  /** Whether a write to host memory can be seen as soon as it has completed. */
  readonly deliversWrites: boolean;
  /** Whether libfabric may keep a key alive after its registration has been closed. */
  readonly cachesKeys: boolean;
  /** How a NIC takes a write's remote CQ data. Only peers with the same mode send each other any. */
  readonly dataMode: string;
}

/** How a transport treats the kinds of memory. */
export interface MemoryRules {
  /** Those that it can register, with `host`. */
  readonly kinds: readonly string[];
  /** Whether the settings have all device memory staged. */
  readonly stagesAll: boolean;
  /** Those that libfabric cannot copy into, as it must where RMA is in software. */
  readonly uncopyable: readonly string[];
  /** Whether a kind is registered by its dma-buf: `first` falls back to its address. */
  dmaBuf(kind: string, library: number): 'never' | 'first' | 'only';
  /** The reason and the remedy, for a kind that this libfabric does not know. */
  whyUnknown(kind: string, library: number): string;
  thresholds(kind: string, peerToPeer: boolean, eagerBytes: number): Omit<Thresholds, 'maxEager'>;
}

/** All that sets one transport over libfabric apart from another. */
export interface Profile {
  /** Of the transport, and of its section of the settings. */
  readonly name: string;
  /** What messages call it. */
  readonly title: string;
  readonly settings: Values<typeof sharedSettings>;
  readonly cost: Cost;
  /** It serves until the NICs are open. */
  readonly usualEagerBytes: number;
  /** What to check when packets do not get through. */
  readonly networkAdvice: string;
  /** What to do about a peer whose `Traits.name` is another. */
  readonly fabricAdvice: string;
  readonly memory: MemoryRules;

  /** Loads libfabric and gives its version, or throws why the transport cannot serve here. */
  load(): number;
  /** At least one, all of one fabric. */
  nics(library: number): Nic[];
  /** Calls `add`, which opens the NIC, with whether to ask for a descriptor to sleep on. */
  open(nic: Nic, library: number, add: (waits: boolean) => RailFacts): RailFacts;
  /** From any one of them. */
  traits(nic: Nic & RailFacts, library: number): Traits;
  /** For `hawser info`. */
  describe(nic: Nic, traits: Traits, library: number): (string | false | undefined)[];
}
