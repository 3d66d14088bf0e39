import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { invalid } from '@hawser/core';
import { checkCount, checkRank } from '../arguments.js';
import { show } from '../errors.js';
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

/** Every member of the parent calls it. `members` lists the new team, by ranks in the parent. */
async function formTeam(parent: Group, members: readonly number[]): Promise<Group | undefined> {
  // Each member picks its own tag, so splits of different teams cannot pick the same one.
  const rowOf = await gatherRows(parent, [parent.parts.nextTag++]);
  if (!members.includes(parent.rank)) return undefined;
  const tags = Uint32Array.from(members, (rank) => rowOf(rank)[0]!);
  return new Group(parent.parts, {
    size: members.length,
    ranks: Uint32Array.from(members, (rank) => parent.jobRank(rank)),
    tagOf: (member) => tags[member]!,
  });
}

const ranksWhere = ({ size }: Group, wanted: (rank: number) => boolean): number[] =>
  Array.from({ length: size }, (_, rank) => rank).filter(wanted);

export async function split(parent: Group, given: Stride): Promise<Group | undefined> {
  let chosen!: Required<Stride>;
  await agree(parent, 'split', () => (chosen = check(given, parent.size)));
  const { start, stride, size } = chosen;
  return formTeam(
    parent,
    Array.from({ length: size }, (_, i) => start + i * stride),
  );
}

/** Gives this member's row, and its column. */
export async function split2d(parent: Group, width: number): Promise<[Group, Group]> {
  await agree(parent, 'split', () => ({ xRange: checkCount(width, 'xRange', 1) }));
  const teamBy = async (key: (rank: number) => number): Promise<Group> =>
    (await formTeam(
      parent,
      ranksWhere(parent, (rank) => key(rank) === key(parent.rank)),
    ))!;
  return [await teamBy((rank) => Math.floor(rank / width)), await teamBy((rank) => rank % width)];
}

/**
 * Identifies the host and network namespace. Processes with the same key may be able to share
 * memory.
 */
function hostKey(): number {
  let name: string;
  try {
    name = `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')} ${statSync('/proc/self/ns/net').ino}`;
  } catch {
    name = hostname();
  }
  return createHash('sha256').update(name).digest().readUIntLE(0, 6);
}

/** Each member tries to map the heap of the first one on its host, and joins that one if it can. */
export async function splitShared(parent: Group): Promise<Group> {
  const own = hostKey();
  const keyOf = await gatherRows(parent, [own]);
  let leader = ranksWhere(parent, (rank) => keyOf(rank)[0] === own)[0]!;
  await agree(parent, 'split', async () => {
    if (leader === parent.rank) return {};
    const segment = parent.parts.heap.segments[0]!;
    const link = parent.link(leader);
    await link.attach(segment);
    if ((await segment.map(link.rank)) === undefined) leader = parent.rank;
    return {};
  });
  const leaderOf = await gatherRows(parent, [leader]);
  return (await formTeam(
    parent,
    ranksWhere(parent, (rank) => leaderOf(rank)[0] === leader),
  ))!;
}
