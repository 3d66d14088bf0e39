// Reads the routes that `explain` predicts, and compares them with what `stats` records.
import assert from 'node:assert/strict';
import type { Explanation, RouteExplanation } from '@hawser/core';
import type { Shape } from '../bytes/shapes.js';
import type { Side } from '../harness/side.js';

/** Thresholds above this are taken to mean "never". */
const LARGEST = 32 << 20;

export function kindOf({ kind }: Shape): string {
  return kind.split(':')[0]!;
}

export function sendRoutes({ routes }: Explanation, shape: Shape): RouteExplanation[] {
  // The peer has no key into a subregion's allocation, so it may not read that memory directly.
  const partOfHost = shape.form === 'subregion' && shape.kind === 'host';
  const copied = shape.form === 'buffer' || shape.form === 'shared' || partOfHost;
  const source = copied ? 'buffer' : 'region';
  return routes.filter((route) => route.source === source && route.local === kindOf(shape));
}

export function routeAt(routes: readonly RouteExplanation[], size: number): RouteExplanation {
  const found = routes.filter(({ minBytes, maxBytes }) => minBytes <= size && size <= maxBytes);
  assert.equal(found.length, 1, `explain gives ${found.length} routes for ${size} bytes`);
  return found[0]!;
}

/** The given sizes, and those on both sides of each change of route. */
export function sizesAround(routes: readonly RouteExplanation[], given: number[]): number[] {
  const edges = routes.flatMap(({ minBytes }) => [-2, -1, 0, 1].map((step) => minBytes + step));
  const sizes = [...new Set([...given, ...edges])];
  return sizes.filter((size) => size >= 0 && size <= LARGEST).sort((a, b) => a - b);
}

/** Asserts that one operation is counted under the route's transport and protocol. */
export async function assertRoute(
  { context }: Side,
  { transport, protocol, operation }: RouteExplanation,
  start: () => Promise<unknown>,
): Promise<void> {
  const counts = (): number[] => {
    const { protocols, operations } = context.stats().transports[transport]!;
    return [protocols[protocol], operations[operation]];
  };
  const expected = counts().map((count) => count + 1);
  await start();
  assert.deepEqual(counts(), expected, `stats shows no ${protocol} ${operation} on ${transport}`);
}

export function unlessMapped({ routes }: Explanation): string | undefined {
  const maps = routes.some(
    ({ operation, remote, protocol }) =>
      operation === 'atomic' && remote === 'host' && protocol === 'direct',
  );
  return maps ? undefined : 'no transport maps host memory';
}
