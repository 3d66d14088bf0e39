import type { PeerLink } from './peer-link.js';

/** A source of work that core must poll, since it raises no event. */
export interface Poller {
  /** Does a bounded amount of work, and says whether there was any. */
  poll(): boolean;
  /**
   * Polling is about to stop. Arrange for `Progress.stir` to be called when there is work again,
   * unless the peer calls `PeerLink.wake` for that.
   */
  sleep?(): void;
}

/**
 * Input, such as a socket's, that the event loop delivers anyway, but that polling can get sooner.
 */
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
   * Call it when work has come or is due. Core keeps polling for its usual spin, or for this many
   * microseconds if that is longer.
   */
  stir(microseconds?: number): void;
  /**
   * Like `stir`, and names the likeliest source of the next input. Core may spin on that source
   * once, when no other JavaScript is running.
   */
  watch(inflow: Inflow): void;
}
