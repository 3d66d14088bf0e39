// What core offers the built-in providers beyond the contract. These members follow core's own packets
// and the design of the TCP transport, so `hawser/provider` leaves them out, and they are free to change.
import type { Agent } from './agent.js';
import type { Endpoint } from './endpoint.js';
import type { PeerLink } from './peer-link.js';
import type { LinkSocket } from './platform.js';

/** An endpoint that may have threads of its own. */
export interface ExtendedEndpoint extends Endpoint {
  /**
   * Read once the endpoint has connected. Both sides must have one, or neither. It is not called
   * `agent`, since another provider's endpoint may well have a field of that name.
   */
  readonly offloadAgent?: Agent | undefined;
}

/** What core gives every endpoint as its `PeerLink`. */
export interface ExtendedPeerLink extends PeerLink {
  /** Whether a call in this context, such as `waitUntil`, is waiting for memory to change. */
  watched?(): boolean;
  /** The endpoint has lost a connection, and goes on. That is a warning, even under `strict`. */
  setback?(reason: string): void;
}

/** An authenticated peer, as the maker of its control link's socket sees it. */
export interface SocketLink {
  /** 32 random bytes that only the two ends of this link know. */
  readonly secret: Uint8Array;
  /** Sends the peer's socket anything that JSON can carry. That socket must have made an offer. */
  notify(details: unknown): void;
  /** What `hear` gets comes from the peer: check it, and throw HAWSER_PROTOCOL if it is malformed. */
  listen(hear: (details: unknown) => void): void;
  /** As `ExtendedPeerLink.setback`. */
  setback(transport: string, reason: string): void;
}

/** A control link's socket that can write without a copy, or move to another connection. */
export interface ExtendedSocket extends LinkSocket {
  /**
   * Writes as much as the kernel takes at once, which is nothing if there is a backlog, and gives the
   * count. The bytes are borrowed for the call.
   */
  writeNow?(parts: readonly Uint8Array[]): number;
  /** Called as the peers agree on terms. Its result goes to the `agree` of the peer's socket. */
  offer?(link: SocketLink): unknown;
  /** Follows `offer`, with the peer's offer, or with `undefined` if the peer made none. */
  agree?(offer: unknown): void;
}
