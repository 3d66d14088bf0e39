/**
 * A member's role in an algorithm that works in pairs, and so needs a power of two of members. Each
 * member beyond that number gives its data to a neighbour, its proxy, and gets the result from it.
 */
export interface Pairing {
  /** The neighbour that acts for this member, if this member takes no part in the rounds. */
  readonly proxy: number | undefined;
  /** The neighbour that this member acts for, if there is one. */
  readonly actsFor: number | undefined;
  /** The member to exchange with in each round. */
  readonly partners: readonly number[];
}

export function pairingOf(rank: number, size: number): Pairing {
  const inRounds = 2 ** Math.floor(Math.log2(size));
  const extra = size - inRounds;
  const paired = rank < 2 * extra;
  if (paired && rank % 2 === 0) return { proxy: rank + 1, actsFor: undefined, partners: [] };
  const index = paired ? (rank - 1) / 2 : rank - extra;
  const partners = [];
  for (let bit = 1; bit < inRounds; bit *= 2) {
    const other = index ^ bit;
    partners.push(other < extra ? 2 * other + 1 : other + extra);
  }
  return { proxy: undefined, actsFor: paired ? rank - 1 : undefined, partners };
}
