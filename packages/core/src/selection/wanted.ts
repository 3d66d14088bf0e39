import { messageRoutes, type Offer, oneSidedRoutes, type Route } from './routes.js';
import type { Locality, OperationName, Rule } from './rule.js';
import { breakpoints, type Query, select } from './select.js';

/** Whether an offer would be chosen at some size, for this operation by packets on host memory. */
export function winsSomeSize(
  offer: Offer,
  offers: readonly Offer[],
  operation: OperationName,
  locality: Locality,
  rules: readonly Rule[],
): boolean {
  const query: Query = { operation, local: 'host', remote: 'host', locality };
  const routes: Route[] =
    operation === 'send'
      ? messageRoutes(offers, 'host', false)
      : oneSidedRoutes(offers, query, () => false);
  return breakpoints(routes, rules).some(
    (size) => select(routes, query, size, rules).chosen.offer === offer,
  );
}

/** Whether anything might take this offer's packets. `offers` includes it. */
export function isWanted(
  offer: Offer,
  offers: readonly Offer[],
  locality: Locality,
  rules: readonly Rule[],
): boolean {
  return (
    rules.some(({ prefer }) => prefer.includes(offer.name)) ||
    (['send', 'put'] as const).some((name) => winsSomeSize(offer, offers, name, locality, rules))
  );
}
