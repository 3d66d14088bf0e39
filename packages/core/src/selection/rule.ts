/** The operations for which a transport is chosen. */
export type OperationName = 'send' | 'put' | 'get' | 'atomic';

/** `local` is a peer on this host, reached over a Unix socket. */
export type Locality = 'local' | 'remote';

/** Steers selection. The first rule that applies, and names a transport that can serve, decides. */
export interface Rule {
  /** Every condition given must hold. */
  readonly when: {
    readonly operation?: OperationName;
    /** A memory kind, on either side. */
    readonly memory?: string;
    /** In bytes, inclusive. */
    readonly minSize?: number;
    readonly maxSize?: number;
    readonly locality?: Locality;
  };
  /** Transports, the most wanted first. */
  readonly prefer: readonly string[];
}
