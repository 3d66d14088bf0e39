import type { HawserError } from '../errors.js';
import type { Descriptor } from './descriptor.js';
import type { LinkSocket } from './platform.js';

/** Something to tell the peer. */
export interface Parcel {
  /** Anything that JSON can carry. */
  readonly details?: unknown;
  /** Borrowed on both sides: the receiver must `share` one to keep it past the call. */
  readonly descriptors?: readonly Descriptor[];
}

/** The final place of a packet's payload. Its memory stays in place until `end` is called. */
export interface Landing {
  /** How many of the packet's first bytes are not payload. */
  readonly skip: number;
  /** The place of the payload from `offset` to its end. Ask again after each turn of the loop. */
  from(offset: number): Uint8Array;
  /** Call it once, when nothing more is written: instead of `deliver`, or on closing. */
  end(whole: boolean): void;
}

/** An authenticated peer, as one provider sees it. */
export interface PeerLink {
  /** Names the peer's context, and is never used again. */
  readonly incarnation: string;
  /** Whether this side made the connection. */
  readonly dialled: boolean;
  /** The control link's socket, to be looked at and not used. */
  readonly socket: LinkSocket;
  /** 32 random bytes that only the two ends of this link know. */
  readonly secret: Uint8Array;

  /** Hands core a packet. The bytes are borrowed only for the call. It never throws. */
  deliver(type: number, word: number, bytes: Uint8Array, offset: number, length: number): void;
  /**
   * Spares a large packet one copy. Given its first 64 bytes or more, this may say where the rest
   * belongs. Otherwise, deliver it whole.
   */
  land(type: number, word: number, head: Uint8Array, length: number): Landing | undefined;
  /** There is room again after a refusal. */
  resume(): void;
  /**
   * Call this after a store that the peer polls for. It restarts the peer's polling if that has
   * stopped, and otherwise costs one load.
   */
  wake(): void;
  /** A put of the peer's has landed here, so whoever waits on memory should look again. */
  written(): void;
  /**
   * The endpoint is broken. Core closes it and takes other routes, or closes the peer with this error
   * if messages or direct puts may have been lost.
   */
  fail(error: HawserError): void;

  /** Asks the same provider at the peer, over the control link. Close the answer's descriptors. */
  request(name: string, details: unknown): Promise<Required<Parcel>>;
  /** An answer's descriptors are sent as the handler returns, so it cannot be async and have any. */
  handle(
    name: string,
    handler: (details: unknown) => Parcel | undefined | Promise<Parcel | undefined>,
  ): void;
}
