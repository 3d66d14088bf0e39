function sharedSteps(a: readonly string[], b: readonly string[]): number {
  const differing = a.findIndex((step, i) => step !== b[i]);
  return differing < 0 ? a.length : differing;
}

/**
 * Up to `limit` of the NICs that share the most of a device's path on the bus. Among more than that
 * many, each `turn` takes the next run, so that processes and devices spread out.
 */
export function nearest<Nic extends { readonly path: readonly string[] }>(
  nics: readonly Nic[],
  device: readonly string[],
  limit: number,
  turn: number,
): Nic[] {
  const best = Math.max(...nics.map(({ path }) => sharedSteps(device, path)));
  const near = nics.filter(({ path }) => sharedSteps(device, path) === best);
  const count = Math.min(limit, near.length);
  const first = turn * count + Math.floor((turn * count) / near.length);
  return Array.from({ length: count }, (_, i) => near[(first + i) % near.length]!);
}
