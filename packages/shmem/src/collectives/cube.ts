/**
 * A member's part in an algorithm that pairs members off, and so needs a power of two of them. The
 * few that are over sit out: each hands its data to a neighbour, and gets the result from it.
 */
export interface Cube {
  /** The neighbour who stands in for this member, if it sits out. */
  readonly proxy: number | undefined;
  /** The neighbour that this member stands in for. */
  readonly guest: number | undefined;
  /** One for each round. */
  readonly partners: readonly number[];
}

export function cubeOf(rank: number, size: number): Cube {
  const corners = 2 ** Math.floor(Math.log2(size));
  const over = size - corners;
  const paired = rank < 2 * over;
  if (paired && rank % 2 === 0) return { proxy: rank + 1, guest: undefined, partners: [] };
  const corner = paired ? (rank - 1) / 2 : rank - over;
  const partners = [];
  for (let bit = 1; bit < corners; bit *= 2) {
    const other = corner ^ bit;
    partners.push(other < over ? 2 * other + 1 : other + over);
  }
  return { proxy: undefined, guest: paired ? rank - 1 : undefined, partners };
}
