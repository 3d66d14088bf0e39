import { type Addon, addon, type Handle } from './addon.js';

type Fabric = Handle<'fabric'>;

/** One NIC, by one of its provider's fabrics. */
export interface FabricOffer {
  readonly handle: Handle<'offer'>;
  readonly fabric: string;
  readonly domain: string;
  /** Empty, and `mtu` 0, where it is no piece of hardware. */
  readonly pciAddress: string;
  readonly mtu: number;
  /** Empty where the provider's addresses are of another sort. */
  readonly ipAddress: string;
  readonly deviceMemory: boolean;
  readonly maxTransfer: number;
}

/** What an open endpoint says of itself. */
export interface RailFacts {
  readonly address: Buffer;
  readonly refusesPeerToPeer: boolean;
  /** Whether it has a descriptor to sleep on. */
  readonly waits: boolean;
  readonly maxSend?: number;
  readonly emulatedRead?: boolean;
  readonly emulatedWrite?: boolean;
}

/**
 * A polled record has four 32-bit words: one of these, a subject, an errno and a length. That many
 * bytes follow, padded to a multiple of 8: a packet, or the text of an error.
 */
export const FabricEvent = {
  packet: 0,
  /** Of a transfer, by its id. */
  done: 1,
  abandoned: 2,
  /** The subject is the data that came with a peer's write. */
  written: 3,
  /** Of a route, by its id. */
  room: 4,
  failed: 5,
  /** A packet of ours that may not have arrived, after its route has failed or been removed. */
  unsent: 6,
} as const;

/** Rails count from 0 as they are added. The caller chooses all other ids. */
export interface FabricAddon extends Addon {
  /** Loads libfabric. The major version is in the upper 16 bits. Absent if built without headers. */
  fabricVersion?(): number;
  fabricOffers(provider: string): FabricOffer[];
  /** A route fails once nothing on it has finished for `timeoutMs`. */
  fabricOpen(timeoutMs: number): Fabric;
  /** With `waits`, it asks for a descriptor to sleep on. */
  fabricAddRail(fabric: Fabric, offer: Handle<'offer'>, waits: boolean): RailFacts;
  fabricStartRail(
    fabric: Fabric,
    rail: number,
    packetBytes: number,
    receives: number,
    pulses: boolean,
  ): void;

  fabricAddRoute(fabric: Fabric, rail: number, route: number, address: Uint8Array): void;
  fabricIsBusy(fabric: Fabric, rail: number, route: number): boolean;
  /** Hands back unfinished sends, and abandons transfers, whose memory a NIC may use until it is deregistered. */
  fabricRemoveRoute(fabric: Fabric, rail: number, route: number): void;

  /** Gives what a peer needs: its name for the first byte, and the key. */
  fabricRegister(
    fabric: Fabric,
    rail: number,
    registration: number,
    address: bigint,
    byteLength: number,
    hmemIface: number,
    device: number,
    access: 'local' | 'read' | 'read-write',
    dmaBuf?: Handle<'descriptor'>,
    dmaBufOffset?: number,
  ): { base: bigint; key: bigint };
  fabricDeregister(fabric: Fabric, rail: number, registration: number): void;

  /** Copies the bytes. After false, a `room` event says when to try again. */
  fabricSend(
    fabric: Fabric,
    rail: number,
    route: number,
    head: Uint8Array,
    headBytes: number,
    prefix: Uint8Array | undefined,
    payload: Uint8Array | undefined,
  ): boolean;
  /** A write is done once the peer's NIC has it. */
  fabricTransfer(
    fabric: Fabric,
    rail: number,
    route: number,
    id: number,
    write: boolean,
    registration: number,
    localOffset: number,
    byteLength: number,
    remoteBase: bigint,
    remoteOffset: number,
    remoteKey: bigint,
    remoteData: number | undefined,
  ): void;

  /** Gives how many bytes of records it has written. */
  fabricPoll(fabric: Fabric, into: Uint8Array): number;
  /** The doorbell becomes readable at the next event, and stays so until it is answered. */
  fabricSleep(fabric: Fabric): void;
  fabricDoorbell(fabric: Fabric): Handle<'descriptor'>;
  fabricAnswer(fabric: Fabric): void;
}

/** The addon, typed for libfabric. Throws the reason if it does not load. */
export const fabricAddon = addon as () => FabricAddon;
