import type { HawserError } from '../errors.js';
import type { Descriptor } from './descriptor.js';
import type { LinkSocket } from './platform.js';

/** Data for the peer's provider: JSON, and descriptors where the link passes them. */
export interface Parcel {
  /** Anything that JSON can carry. */
  readonly details?: unknown;
  /** Borrowed on both sides: the receiver must `share` one to keep it past the call. */
  readonly descriptors?: readonly Descriptor[];
}

/** Where to receive a packet's payload in place. Its memory stays valid until `end` is called. */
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
  /** The id of the peer's context. No other context ever has it. */
  readonly incarnation: string;
  /** Whether this side made the connection. */
  readonly dialled: boolean;
  /** The control link's socket. Read its properties, but do not call its methods. */
  readonly socket: LinkSocket;
  /** 32 random bytes that only the two ends of this link know. */
  readonly secret: Uint8Array;

  /** Hands core a packet. The bytes are borrowed only for the call. It never throws. */
  deliver(type: number, word: number, bytes: Uint8Array, offset: number, length: number): void;
  /**
   * Lets a large packet be received in place. Given its first 64 bytes or more, this may say where
   * the rest belongs. If it gives `undefined`, deliver the packet whole.
   */
  land(type: number, word: number, head: Uint8Array, length: number): Landing | undefined;
  /** Call it when there is room again, after `send` gave false or a put or get gave `'later'`. */
  resume(): void;
  /**
   * Call this after a store that the peer polls for. It restarts the peer's polling if that has
   * stopped, and otherwise costs one load.
   */
  wake(): void;
  /**
   * Call it when a put from the peer has landed here, so that core checks any `waitUntil` again.
   */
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
