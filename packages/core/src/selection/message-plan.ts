import { type Choice, chooseProtocol } from './message-protocol.js';
import { messageRoutes, type Offer, type Route } from './routes.js';
import type { Locality, Rule } from './rule.js';
import { type Query, reach, select, type Selection } from './select.js';

/**
 * Decides how each message to one peer travels. Every envelope takes the `main` transport, which
 * keeps them in order; where another is chosen for a message, that carries only its body.
 */
export class MessagePlanner<O extends Offer> {
  readonly main: O;
  /** Host messages up to this size are eager, and on the main transport. */
  readonly eagerLimit: number;
  private readonly known = new Map<string, Route<O>[]>();

  constructor(
    private readonly offers: readonly O[],
    private readonly locality: Locality,
    private readonly rules: readonly Rule[],
    /** Whether what the offers say of a memory kind is final. */
    private readonly isSettled: (kind: string) => boolean = () => true,
  ) {
    const routes = this.routes('host', false);
    const query = this.query('host');
    this.main = select(routes, query, 0, rules).chosen.offer;
    this.eagerLimit = Math.min(this.main.thresholds('host').maxEager, reach(routes, query, rules));
  }

  query(kind: string): Query {
    return { operation: 'send', local: kind, remote: kind, locality: this.locality };
  }

  routes(kind: string, exportable: boolean): Route<O>[] {
    const key = exportable ? `${kind} region` : kind;
    let routes = this.known.get(key);
    if (routes === undefined) {
      routes = messageRoutes(this.offers, kind, exportable);
      if (this.isSettled(kind)) this.known.set(key, routes);
    }
    return routes;
  }

  plan(
    kind: string,
    exportable: boolean,
    size: number,
    runtInFlight: number,
  ): Choice & Selection<Route<O>> {
    const { chosen, rule } = select(
      this.routes(kind, exportable),
      this.query(kind),
      size,
      this.rules,
    );
    const { offer, direct } = chosen;
    if (size === 0) return { chosen, rule, protocol: 'eager', inline: 0 };
    if (!direct && offer !== this.main) return { chosen, rule, protocol: 'long-cts', inline: 0 };
    const { protocol, inline } = chooseProtocol(size, offer.thresholds(kind), direct, runtInFlight);
    return { chosen, rule, protocol, inline };
  }
}
