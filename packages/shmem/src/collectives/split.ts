import { checkCount, checkRank } from '../arguments.js';
import { invalid, show } from '../errors.js';
import { agree } from './agree.js';
import { gatherRows } from './gather.js';
import { Group } from './group.js';

/** The ranks `start`, `start + stride` and so on, `size` of them. */
export interface Stride {
  /** The first member's rank in the team that is split. */
  readonly start: number;
  /** 1 by default. */
  readonly stride?: number;
  /** How many members there are. */
  readonly size: number;
}

function check(given: unknown, parentSize: number): Required<Stride> {
  if (typeof given !== 'object' || given === null) {
    throw invalid(`split takes { start, stride, size }, not ${show(given)}.`);
  }
  const { start, stride = 1, size } = given as Stride;
  checkCount(size, 'size', 1);
  if (!Number.isSafeInteger(stride) || (stride === 0 && size > 1)) {
    throw invalid(`stride must be a whole number other than 0, not ${show(stride)}.`);
  }
  checkRank(start, parentSize, 'team');
  checkRank(start + stride * (size - 1), parentSize, 'team');
  return { start, stride: size === 1 ? 1 : stride, size };
}

export async function split(parent: Group, given: Stride): Promise<Group | undefined> {
  let chosen!: Required<Stride>;
  await agree(parent, 'split', () => (chosen = check(given, parent.size)));
  const { start, stride, size } = chosen;
  // Each member picks its own tag, so splits of different teams cannot pick the same one.
  const rowOf = await gatherRows(parent, [parent.parts.nextTag++]);
  const rank = (parent.rank - start) / stride;
  if (!Number.isInteger(rank) || rank < 0 || rank >= size) return undefined;
  const tags = Uint32Array.from({ length: size }, (_, i) => rowOf(start + i * stride)[0]!);
  return new Group(parent.parts, {
    start: parent.jobRank(start),
    stride: parent.members.stride * stride,
    size,
    tagOf: (member) => tags[member]!,
  });
}
