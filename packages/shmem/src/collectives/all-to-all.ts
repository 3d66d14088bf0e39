import { type ArrayType, bytesOf, type TypedArray } from '../arguments.js';
import { eachBounded } from '../limits.js';
import type { Group } from './group.js';

/** Above this, forwarding a block through other members costs more than a message of its own. */
const MAX_FORWARDED_BYTES = 2 << 10;
const EXCHANGES_AT_ONCE = 32;
const WORDS: Partial<Record<number, ArrayType>> = {
  1: Uint8Array,
  2: Uint16Array,
  4: Uint32Array,
  8: BigUint64Array,
};

/** Bruck's algorithm: each block reaches its member in hops whose lengths are powers of two. */
async function forward(group: Group, dest: Uint8Array, source: Uint8Array): Promise<void> {
  const { rank, size } = group;
  const width = source.length / size;
  const block = (bytes: Uint8Array, index: number): Uint8Array =>
    bytes.subarray(index * width, (index + 1) * width);
  const byDistance = Buffer.concat([
    source.subarray(rank * width),
    source.subarray(0, rank * width),
  ]);
  const distances = Array.from({ length: size }, (_, distance) => distance);
  for (let hop = 1; hop < size; hop *= 2) {
    const moving = distances
      .filter((distance) => distance & hop)
      .map((distance) => block(byDistance, distance));
    const leaving = Buffer.concat(moving);
    const coming = Buffer.allocUnsafe(leaving.length);
    await group.exchange(group.ahead(hop), leaving, group.ahead(-hop), coming);
    moving.forEach((slot, index) => slot.set(block(coming, index)));
  }
  for (const distance of distances)
    block(dest, group.ahead(-distance)).set(block(byDistance, distance));
}

/** Exchanges with each member directly. They are independent, so several run at once. */
async function direct(group: Group, dest: Uint8Array, given: Uint8Array): Promise<void> {
  const { rank, size } = group;
  const width = given.length / size;
  const overlap =
    dest.buffer === given.buffer && Math.abs(dest.byteOffset - given.byteOffset) < given.length;
  const source = overlap ? given.slice() : given;
  const block = (bytes: Uint8Array, index: number): Uint8Array =>
    bytes.subarray(index * width, (index + 1) * width);
  block(dest, rank).set(block(source, rank));
  const distances = Array.from({ length: size - 1 }, (_, index) => index + 1);
  await eachBounded(distances, EXCHANGES_AT_ONCE, (distance) => {
    const [to, from] = [group.ahead(distance), group.ahead(-distance)];
    return group.exchange(to, block(source, to), from, block(dest, from));
  });
}

/** Block `j` of member `i`'s source becomes block `i` of member `j`'s destination. */
export function allToAll(group: Group, dest: Uint8Array, source: Uint8Array): Promise<void> {
  return (source.length / group.size <= MAX_FORWARDED_BYTES ? forward : direct)(
    group,
    dest,
    source,
  );
}

/** Like `allToAll`, for elements that lie a stride apart in each array. */
export async function allToAllStrided(
  group: Group,
  dest: TypedArray,
  source: TypedArray,
  [destStride, sourceStride, count]: readonly [number, number, number],
): Promise<void> {
  const length = count * group.size;
  // As integers, so that every NaN keeps its bits.
  const Word = WORDS[source.BYTES_PER_ELEMENT]!;
  const [to, from] = [dest, source].map(
    (array) => new Word(array.buffer as ArrayBuffer, array.byteOffset, array.length),
  ) as [TypedArray, TypedArray];
  const packed = new Word(new ArrayBuffer(length * Word.BYTES_PER_ELEMENT));
  for (let i = 0; i < length; i++) packed[i] = from[i * sourceStride]!;
  await allToAll(group, bytesOf(packed), bytesOf(packed));
  for (let i = 0; i < length; i++) to[i * destStride] = packed[i]!;
}
