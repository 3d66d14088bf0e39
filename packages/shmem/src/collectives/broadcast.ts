import { allGather } from './gather.js';
import type { Group } from './group.js';

/** From this size on, scattering the bytes and then gathering them beats a tree of whole copies. */
const SCATTER_FROM_BYTES = 256 << 10;

/**
 * Passes bytes down a binomial tree. Members are numbered from the root, and `part` gives what the
 * subtree of members `first` up to `end` needs.
 */
async function sendDownTree(
  group: Group,
  root: number,
  part: (first: number, end: number) => Uint8Array | Uint8Array[],
): Promise<void> {
  const { size } = group;
  const place = group.ahead(-root);
  let span = place === 0 ? 2 ** Math.ceil(Math.log2(size)) : place & -place;
  if (place !== 0)
    await group.receive(group.ahead(-span), part(place, Math.min(place + span, size)));
  const sends = [];
  for (span /= 2; span >= 1; span /= 2) {
    const child = place + span;
    if (child < size)
      sends.push(group.send(group.ahead(span), part(child, Math.min(child + span, size))));
  }
  await Promise.all(sends);
}

/** Gives every member the root's `bytes`. */
export async function broadcast(group: Group, bytes: Uint8Array, root: number): Promise<void> {
  const { size } = group;
  if (bytes.length < SCATTER_FROM_BYTES || size <= 2) return sendDownTree(group, root, () => bytes);
  const edge = (rank: number): number => Math.floor((bytes.length * rank) / size);
  await sendDownTree(group, root, (first, end) => {
    const [from, to] = [(first + root) % size, ((end - 1 + root) % size) + 1];
    if (from < to) return bytes.subarray(edge(from), edge(to));
    return [bytes.subarray(edge(from)), bytes.subarray(0, edge(to))];
  });
  await allGather(group, bytes, edge);
}
