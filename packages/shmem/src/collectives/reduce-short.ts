import { ignore } from '@hawser/core';
import { bytesOf, type TypedArray, typeNameOf, typeNames, typeOf } from '../arguments.js';
import { combine, type Reduction, reductions } from './combine.js';
import { pairingOf } from './pairing.js';
import type { Group } from './group.js';

/**
 * Encodes a reduction's operation, type and length. Each message starts with it, to detect a
 * mismatch.
 */
export function signatureOf(operation: Reduction, array: TypedArray): number {
  const type = typeNames.indexOf(typeNameOf(array));
  return (
    (array.length * typeNames.length + type) * reductions.length + reductions.indexOf(operation)
  );
}

const HEADER_BYTES = 8;

/**
 * Recursive doubling: partners exchange their whole arrays. Both combine them in the same order, so
 * they get the same bits.
 */
export async function reduceShort(
  group: Group,
  dest: TypedArray,
  source: TypedArray,
  operation: Reduction,
): Promise<void> {
  const { proxy, actsFor, partners } = pairingOf(group.rank, group.size);
  const signature = signatureOf(operation, source);
  const Type = typeOf(source);
  const size = HEADER_BYTES + source.byteLength;
  const room = Math.ceil(size / 8) * 8;
  // Small buffers come from Node's pool, which is aligned to 8 and far cheaper than an ArrayBuffer.
  const both = Buffer.allocUnsafe(2 * room);
  const message = both.subarray(0, size);
  const [own, theirs] = [0, room].map(
    (at) => new Type(both.buffer, both.byteOffset + at + HEADER_BYTES, source.length),
  ) as [TypedArray, TypedArray];
  message.writeDoubleLE(signature);
  message.set(bytesOf(source), HEADER_BYTES);

  const receive = async (rank: number): Promise<void> => {
    const { data } = await group.next(rank);
    if (data.length !== size || data.readDoubleLE() !== signature) throw group.mismatch(rank);
    both.set(data, room);
  };
  const combineWith = (rank: number): void => {
    if (rank < group.rank) combine(operation, own, theirs, own);
    else combine(operation, own, own, theirs);
  };

  if (proxy !== undefined) {
    await group.send(proxy, message);
    await receive(proxy);
    bytesOf(dest).set(bytesOf(theirs));
    return;
  }
  if (actsFor !== undefined) {
    await receive(actsFor);
    combineWith(actsFor);
  }
  for (const partner of partners) {
    const sent = group.send(partner, message);
    sent.catch(ignore);
    await receive(partner);
    await sent;
    combineWith(partner);
  }
  if (actsFor !== undefined) await group.send(actsFor, message);
  bytesOf(dest).set(bytesOf(own));
}
