import type { HawserError } from '../errors.js';
import { messageProtocols } from '../selection/message-protocol.js';
import type { OperationName } from '../selection/rule.js';
import { debug, errorEvents, operationEvents } from './events.js';

/** The names of the protocols. */
const protocols = [...messageProtocols, 'direct', 'emulated'] as const;

/** How an operation's bytes travel. The last two are for put, get and atomics. */
export type Protocol = (typeof protocols)[number];

/** The operations that have counts. */
type Counted = OperationName | 'receive';

/** One transport's totals with all peers since the context opened, of operations that succeeded. */
export interface TransportStats {
  /** How many there were of each. */
  readonly operations: Readonly<Record<Counted, number>>;
  /** How many bytes those moved. */
  readonly bytes: Readonly<Record<Counted, number>>;
  /** Operations started here, so not receives, by protocol. */
  readonly protocols: Readonly<Record<Protocol, number>>;
  /** Operations that failed after their arguments were accepted. */
  readonly errors: number;
  /** Lookups of peers' regions that long messages are read from. */
  readonly cache: { readonly hits: number; readonly misses: number; readonly evictions: number };
  /**
   * Peers' requests that were served here. A long transfer makes one for each packet. What a peer
   * does directly, as in shared memory, passes this process by, and is not counted.
   */
  readonly served: Readonly<Record<'put' | 'get' | 'atomic', number>>;
  /** How many bytes those moved. */
  readonly servedBytes: Readonly<Record<'put' | 'get' | 'atomic', number>>;
  /** The provider's own figures. */
  readonly counters: Readonly<Record<string, number>>;
}

/** What `Context.stats` gives. */
export interface Stats {
  /** How many are connected now. */
  readonly peers: number;
  /** How many have not been freed. */
  readonly regions: number;
  /** How many callers have been turned away, as for a wrong secret or TLS key. */
  readonly refused: number;
  /** By name. `control` is the control link. */
  readonly transports: Readonly<Record<string, TransportStats>>;
}

/** What `Peer.stats` gives. */
export interface PeerStats {
  /** How many operations have not settled. A receive counts once it has matched. */
  readonly inFlight: number;
  /** How many bytes of operations and messages wait here for their turn, for credit or for room. */
  readonly queuedBytes: number;
  /** How much of the peer's message window our messages take, until it gives that back. */
  readonly windowUsed: number;
  /** The size of that window, which is the peer's `core.messageWindow`. */
  readonly windowSize: number;
  /** How many bytes of the peer's messages are held here, with nobody receiving them. */
  readonly unreceivedBytes: number;
  /** Totals with this peer, by transport. `control` is the control link. */
  readonly transports: Readonly<Record<string, Omit<TransportStats, 'counters'>>>;
}

/**
 * The count for one transport, operation and protocol. Callers keep it, so that counting needs no
 * lookup.
 */
export class Tally {
  operations = 0;
  bytes = 0;

  constructor(
    readonly transport: string,
    readonly operation: Counted,
    readonly protocol: Protocol,
  ) {}

  count(byteLength: number): void {
    this.operations++;
    this.bytes += byteLength;
    if (operationEvents.hasSubscribers) this.publish(byteLength);
  }

  /** Separate from `count`, so that it does not use up V8's inlining budget for a small put. */
  private publish(byteLength: number): void {
    const { transport, operation, protocol } = this;
    operationEvents.publish({ transport, operation, protocol, byteLength });
  }
}

export type Totals = Omit<TransportStats, 'counters'>;

const zeros = <Key extends string>(keys: readonly Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;

const SERVED = ['put', 'get', 'atomic'] as const;

/** One transport's counts with one peer. */
export class Ledger {
  readonly cache = { hits: 0, misses: 0, evictions: 0 };
  /** What the transport has served by itself: each operation's count, and then its bytes. */
  servedApart: (() => readonly number[]) | undefined = undefined;
  private readonly served = zeros(SERVED);
  private readonly servedBytes = zeros(SERVED);
  private readonly tallies: Tally[] = [];
  private errors = 0;

  constructor(readonly transport: string) {}

  tally(operation: Counted, protocol: Protocol): Tally {
    let tally = this.tallies.find((t) => t.operation === operation && t.protocol === protocol);
    if (tally === undefined) {
      tally = new Tally(this.transport, operation, protocol);
      this.tallies.push(tally);
    }
    return tally;
  }

  serve(operation: (typeof SERVED)[number], byteLength: number): void {
    this.served[operation]++;
    this.servedBytes[operation] += byteLength;
  }

  failed(operation: Counted, error: HawserError): void {
    const { transport } = this;
    this.errors++;
    debug('%s over %s failed: %s', operation, transport, error.message);
    if (errorEvents.hasSubscribers) errorEvents.publish({ transport, operation, error });
  }

  snapshot(): Totals {
    const names = ['put', 'get', 'atomic', 'send', 'receive'] as const;
    const totals = { operations: zeros(names), bytes: zeros(names), protocols: zeros(protocols) };
    for (const { operation, protocol, operations, bytes } of this.tallies) {
      totals.operations[operation] += operations;
      totals.bytes[operation] += bytes;
      if (operation !== 'receive') totals.protocols[protocol] += operations;
    }
    const [served, servedBytes] = [{ ...this.served }, { ...this.servedBytes }];
    const apart = this.servedApart?.() ?? [];
    for (const [i, name] of SERVED.entries()) {
      served[name] += apart[2 * i] ?? 0;
      servedBytes[name] += apart[2 * i + 1] ?? 0;
    }
    return {
      ...totals,
      errors: this.errors,
      cache: { ...this.cache },
      served,
      servedBytes,
    };
  }
}
