import { bytesOf, type TypedArray, typeNameOf, typeNames, typeOf } from '../arguments.js';
import { ignore } from '../errors.js';
import { combine, type Reduction, reductions } from './combine.js';
import { cubeOf } from './cube.js';
import type { Group } from './group.js';

/** A number that differs if the members' calls do. Each message of a reduction starts with it. */
export function signatureOf(operation: Reduction, array: TypedArray): number {
  const type = typeNames.indexOf(typeNameOf(array));
  return (
    (array.length * typeNames.length + type) * reductions.length + reductions.indexOf(operation)
  );
}

const HEADER_BYTES = 8;

/** Recursive doubling: partners swap all they have. Both compute the same, to the last bit. */
export async function reduceShort(
  group: Group,
  dest: TypedArray,
  source: TypedArray,
  operation: Reduction,
): Promise<void> {
  const { proxy, guest, partners } = cubeOf(group.rank, group.size);
  const signature = signatureOf(operation, source);
  const Type = typeOf(source);
  const size = HEADER_BYTES + source.byteLength;
  const room = Math.ceil(size / 8) * 8;
  // From Node's pool, where it can be: that is aligned to 8, and far cheaper than an ArrayBuffer.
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
  const takeIn = (rank: number): void => {
    if (rank < group.rank) combine(operation, own, theirs, own);
    else combine(operation, own, own, theirs);
  };

  if (proxy !== undefined) {
    await group.send(proxy, message);
    await receive(proxy);
    bytesOf(dest).set(bytesOf(theirs));
    return;
  }
  if (guest !== undefined) {
    await receive(guest);
    takeIn(guest);
  }
  for (const partner of partners) {
    const sent = group.send(partner, message);
    sent.catch(ignore);
    await receive(partner);
    await sent;
    takeIn(partner);
  }
  if (guest !== undefined) await group.send(guest, message);
  bytesOf(dest).set(bytesOf(own));
}
