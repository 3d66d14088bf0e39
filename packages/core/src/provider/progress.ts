import type { PeerLink } from './peer-link.js';

/** Something that must be asked whether it has work. */
export interface Poller {
  /** Does a bounded amount of work, and says whether there was any. */
  poll(): boolean;
  /**
   * Polling is about to stop. Arrange for `Progress.stir` to be called when there is work again,
   * unless the peer's `PeerLink.wake` sees to that.
   */
  sleep?(): void;
}

/** Input that the event loop will bring in any case, but that can be had sooner by asking. */
export interface Inflow {
  /** Handles what has come, without waiting. `'other'` says that the loop should have its turn. */
  look(): 'delivered' | 'nothing' | 'other';
}

/** The context's polling loop. It spins briefly after any work, and then sleeps. */
export interface Progress {
  /**
   * Gives the function that removes the poller again. Pass a `link` if the poller has work only after
   * that peer has called `PeerLink.wake`. Core then stops polling it while the peer is idle.
   */
  add(poller: Poller, link?: PeerLink): () => void;
  /**
   * Work has come or is due: keep the event loop turning and polling for the usual spin, or for this
   * many microseconds if that is longer.
   */
  stir(microseconds?: number): void;
  /**
   * Stirs, and says where input is likeliest to come next. Core may spin on that, once, when no other
   * JavaScript is running.
   */
  watch(inflow: Inflow): void;
}
