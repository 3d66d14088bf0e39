import { invalid } from '@hawser/core';
import { bytesOf, checkRoom, type TypedArray, typeNameOf, typeNames } from '../arguments.js';
import type { Bytes, Group } from './group.js';

/**
 * Member `i` holds `whole` from `edge(i)` to `edge(i + 1)`, and ends with all of it. Bruck's
 * algorithm: each round doubles what a member holds, and no byte arrives twice.
 */
export async function allGather(
  group: Group,
  whole: Uint8Array,
  edge: (rank: number) => number,
): Promise<void> {
  const { rank, size } = group;
  const blocks = (first: number, count: number): Bytes => {
    const head = whole.subarray(edge(first), edge(Math.min(first + count, size)));
    return first + count <= size ? head : [head, whole.subarray(0, edge(first + count - size))];
  };
  for (let held = 1; held < size; held *= 2) {
    const count = Math.min(held, size - held);
    const from = group.ahead(held);
    await group.exchange(group.ahead(-held), blocks(rank, count), from, blocks(from, count));
  }
}

/** Gives every member's row of numbers. */
export async function gatherRows(
  group: Group,
  row: readonly number[],
): Promise<(rank: number) => Float64Array> {
  const table = new Float64Array(group.size * row.length);
  table.set(row, group.rank * row.length);
  await allGather(group, bytesOf(table), (rank) => rank * row.length * 8);
  return (rank) => table.subarray(rank * row.length, (rank + 1) * row.length);
}

/** Joins the members' sources, whose lengths may differ. Gives the total length. */
export async function collect(group: Group, dest: TypedArray, source: TypedArray): Promise<number> {
  const type = typeNames.indexOf(typeNameOf(dest));
  const rowOf = await gatherRows(group, [source.length, dest.length, type]);
  const starts = [0];
  let room = Infinity;
  for (let rank = 0; rank < group.size; rank++) {
    const [length, theirRoom, theirType] = rowOf(rank);
    if (theirType !== type)
      throw invalid(`In collect, PE ${group.jobRank(rank)} has another type.`);
    starts.push(starts[rank]! + length!);
    room = Math.min(room, theirRoom!);
  }
  const total = starts[group.size]!;
  checkRoom(total, room, 'elements');
  const edge = (rank: number): number => starts[rank]! * dest.BYTES_PER_ELEMENT;
  const whole = bytesOf(dest);
  whole.set(bytesOf(source), edge(group.rank));
  await allGather(group, whole, edge);
  return total;
}
