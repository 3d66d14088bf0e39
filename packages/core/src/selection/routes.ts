import type { Capabilities, Cost, Thresholds } from '../provider/iface.js';
import type { Candidate, Query } from './select.js';

/** What selection knows of a transport that reaches a peer. */
export interface Offer {
  readonly name: string;
  readonly cost: Cost;
  readonly capabilities: Capabilities;
  /** The remote memory kinds that it reaches directly. */
  readonly kinds: readonly string[];
  readonly lastResort: boolean;
  thresholds(kind: string): Thresholds;
}

export interface Route<O extends Offer = Offer> extends Candidate {
  readonly offer: O;
  /** Whether it reaches the peer's memory itself, or else goes by packets. */
  readonly direct: boolean;
  /** Whether the bytes pass through a buffer on the host. */
  readonly staged: boolean;
}

/** Emulation has to wake the peer's event loop, and waits whenever that is busy. */
const EMULATION_MICROSECONDS = 50;
const STAGING: Cost = { latency: 15, bandwidth: 10_000 };

function route<O extends Offer>(
  offer: O,
  direct: boolean,
  staged: boolean,
  cost: Cost,
  minBytes = 0,
): Route<O> {
  const latency = cost.latency + (staged ? STAGING.latency : 0);
  const bandwidth = 1 / (1 / cost.bandwidth + (staged ? 1 / STAGING.bandwidth : 0));
  const { name: transport, lastResort } = offer;
  return { transport, offer, direct, staged, minBytes, lastResort, cost: { latency, bandwidth } };
}

/** Packets are copied on both sides, and every request waits for its answer. */
function emulationCost({ latency, bandwidth }: Cost): Cost {
  return { latency: 2 * latency + EMULATION_MICROSECONDS, bandwidth: bandwidth / 2 };
}

/** `reaches` says whether an offer can do this operation on the peer's memory by itself. */
export function oneSidedRoutes<O extends Offer>(
  offers: readonly O[],
  { local, remote }: Query,
  reaches: (offer: O) => boolean,
): Route<O>[] {
  const routes: Route<O>[] = [];
  for (const offer of offers) {
    const { transfers, packets } = offer.capabilities;
    if (transfers !== undefined && reaches(offer)) {
      routes.push(route(offer, true, !transfers.local.includes(local), offer.cost));
    } else if (packets !== undefined) {
      const staged = local !== 'host' || remote !== 'host';
      routes.push(route(offer, false, staged, emulationCost(offer.cost)));
    }
  }
  return routes;
}

/** A direct route is one where the receiver reads the source, which must be an `exportable` region. */
export function messageRoutes<O extends Offer>(
  offers: readonly O[],
  kind: string,
  exportable: boolean,
): Route<O>[] {
  const routes: Route<O>[] = [];
  for (const offer of offers) {
    const movable = offer.capabilities.transfers?.local.includes(kind) ?? false;
    if (exportable && movable && offer.kinds.includes(kind)) {
      routes.push(
        route(offer, true, false, offer.cost, Math.max(1, offer.thresholds(kind).minRead)),
      );
    }
    if (offer.capabilities.packets !== undefined) {
      const { latency, bandwidth } = offer.cost;
      routes.push(route(offer, false, kind !== 'host', { latency, bandwidth: bandwidth / 2 }));
    }
  }
  return routes;
}
