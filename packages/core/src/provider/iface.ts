import type { Endpoint } from './endpoint.js';
import type { MemoryDomain } from './memory-domain.js';
import type { DeviceAllocation, MemoryKind } from './memory-kind.js';
import type { PeerLink } from './peer-link.js';

/** What a transport does by itself. Core supplies the rest. */
export interface Capabilities {
  /** Present if endpoints carry packets. That alone makes a complete transport. */
  readonly packets?: {
    /** The most that `send` takes at once, prefix included: from 256 bytes to 4 MiB. */
    readonly maxBytes: number;
    /**
     * A packet that `send` accepts is already at the peer, whose `poll` finds it even if this
     * process dies.
     */
    readonly immediate?: boolean;
    /** A `Poller` finds its packets, and not the event loop. `immediate` implies it. */
    readonly polled?: boolean;
  };
  /** Present if the iface has a memory domain. */
  readonly transfers?: {
    /**
     * The local memory kinds that it moves directly. Core passes anything else through staging
     * memory: the host's if that is listed, or else that of the remote memory's kind.
     */
    readonly local: readonly string[];
    /** Whether put and get take plans of more than one piece. */
    readonly pages?: boolean;
    /** Whether keys to allocated host memory come with a mapping. */
    readonly maps?: boolean;
  };
}

/** Selection expects `latency + size / bandwidth` of an operation. */
export interface Cost {
  /** In microseconds. */
  readonly latency: number;
  /** In bytes per microsecond, which is MB/s. */
  readonly bandwidth: number;
}

/** The message sizes, in bytes, at which core changes protocol. */
export interface Thresholds {
  /** Up to this, one packet. */
  readonly maxEager: number;
  /** Up to this, several packets with no handshake. */
  readonly maxMedium: number;
  /** From this on, the receiver reads the sender's memory where it can. */
  readonly minRead: number;
  /** How many bytes of such messages may be on their way to one peer ahead of the read. */
  readonly runt: number;
}

/** One transport in one context. With several devices, it chooses among them. */
export interface Iface {
  /** What its endpoints can do. */
  readonly capabilities: Capabilities;
  /** How it ranks among the transports that reach a peer. */
  readonly cost: Cost;
  /** Present exactly when `capabilities.transfers` is. */
  readonly domain?: MemoryDomain;
  /** For messages from memory of this kind. Core has defaults for what is left out. */
  thresholds?(kind: string): Partial<Thresholds>;
  /**
   * Called with the context's first allocation of a device kind. Test that kind here, and update
   * `transfers.local` and its thresholds. If this throws, the allocation fails.
   */
  meetKind?(kind: MemoryKind, first: DeviceAllocation): void;
  /**
   * Throws a `HawserError` with the reason if the peer is out of reach. HAWSER_UNSUPPORTED says
   * that this is expected, as with shared memory between hosts. Any other code is a downgrade.
   */
  createEndpoint(link: PeerLink): Endpoint | Promise<Endpoint>;
  /** The provider's own figures for `stats()`, such as its cache's. */
  counters?(): Readonly<Record<string, number>>;
  /** Called once, as the context closes. An endpoint may still be closed afterwards. */
  close?(): void;
}
