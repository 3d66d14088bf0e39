import { checkArray, type TypedArray, typeOf } from '../arguments.js';
import { checkOpen, type Parts } from '../parts.js';

/** Another PE's copy as an array here, which lasts as long as the object. */
export async function map(
  parts: Parts,
  array: TypedArray,
  rank: number,
): Promise<TypedArray | undefined> {
  checkOpen(parts);
  const { object, segment, offset } = parts.objects.locate(
    checkArray(array, 'The array'),
    'The array',
  );
  const link = parts.links.to(rank);
  if (rank === parts.links.rank) return array;
  await link.attach(segment);
  const mapping = await segment.map(rank);
  if (mapping === undefined) return undefined;
  parts.objects.locate(array, 'The array');
  const copy = object.mapped.get(rank) ?? mapping.subregion(object.offset, object.byteLength);
  object.mapped.set(rank, copy);
  return copy.view(typeOf(array), offset - object.offset, array.length);
}
