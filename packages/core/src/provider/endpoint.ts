import type { HawserError } from '../errors.js';
import type { RemoteKey } from './memory-domain.js';
import type { Allocation } from './memory-kind.js';
import type { Parcel } from './peer-link.js';
import type { Outcome, Plan } from './plan.js';

/**
 * One iface connected to one peer. It has only the operations that its hardware does, and core
 * emulates the others over packets. Bounds, access, ordering, liveness and draining are core's work.
 */
export interface Endpoint {
  /** Goes to the `connect` of the peer's endpoint. */
  readonly address?: Parcel;
  /** The parcel comes from the peer: check it. Throws the reason if the peer is out of reach. */
  connect?(remote: Parcel): void | Promise<void>;

  /**
   * Sends `prefix` and then `payload` as one packet, to the peer's `PeerLink.deliver`, reliably and
   * in order. `type` is from 1 to 254 and `word` has 32 bits. The bytes are borrowed only for the
   * call, except that a `lent` payload stays in place until it has arrived.
   *
   * It must not call `deliver` or `resume`, on either side, before it has returned.
   *
   * False means that there is no room: call `PeerLink.resume` when there is.
   */
  send?(
    type: number,
    word: number,
    payload: Uint8Array,
    prefix?: Uint8Array,
    lent?: boolean,
  ): boolean;

  /**
   * A shortcut for a transport that polls. It delivers the next packet only if that has this type,
   * and this word where one is given. It must be cheap, and may be called from within `deliver`.
   */
  deliverNext?(type: number, word: number | undefined): 'delivered' | 'nothing' | 'other';

  /**
   * Finishes when the source may be reused. Here and below, HAWSER_UNREACHABLE says that the key
   * does not work after all. Core reports that, and does the whole operation again by the next
   * route.
   */
  put?(target: RemoteKey, source: Allocation, plan: Plan): Outcome;
  /** Finishes when the bytes are in the target. */
  get?(target: Allocation, source: RemoteKey, plan: Plan): Outcome;
  /**
   * Puts many pieces of any size between the same two allocations, as one operation.
   *
   * An endpoint that has this and `getRanges` also gets short transfers of device memory through
   * them. Those that are issued together come as one call. `alone` marks one whose caller seems to
   * await each: start it at once, and spin for some microseconds to answer `'done'`.
   */
  putRanges?(
    target: RemoteKey,
    source: Allocation,
    plans: readonly Plan[],
    alone: boolean,
  ): Outcome;
  /** The counterpart of `putRanges`. */
  getRanges?(
    target: Allocation,
    source: RemoteKey,
    plans: readonly Plan[],
    alone: boolean,
  ): Outcome;
  /**
   * Resolves when earlier puts are visible at the peer. Leave it out if a put is visible as soon as
   * it finishes. It may also be set later, before the first put for which that does not hold.
   */
  flush?(): Promise<void>;

  /**
   * For a transport that copies on the calling thread, so that any buffer will do. Core gives it one
   * short piece at a time.
   */
  putNow?(target: RemoteKey, source: Uint8Array, plan: Plan): void;
  /** The counterpart of `putNow`. */
  getNow?(target: Uint8Array, source: RemoteKey, plan: Plan): void;

  /**
   * Called once. Settle whatever is pending, as soon as it has stopped touching memory.
   * What is cut short fails with `reason`.
   */
  close(reason: HawserError): void;
}
