import { type ErrorCode, HawserError, invalid } from '@hawser/core';
import { toHawserError } from '@hawser/core/provider';
import { broadcast } from './broadcast.js';
import type { Group } from './group.js';
import { reduceShort } from './reduce-short.js';

/** Values that must be the same on every member. Errors refer to each by its key. */
export type Claims = Readonly<Record<string, number>>;

const calls = ['init', 'allocate', 'free', 'split'] as const;
const MAX_CLAIMS = 3;
const REPORT_BYTES = 1024;

/**
 * Runs a member's own part of a collective call. If that throws on any member, or the members'
 * claims differ, it rejects on all. It is also a barrier.
 */
export async function agree(
  group: Group,
  call: (typeof calls)[number],
  attempt: () => Claims | Promise<Claims>,
): Promise<void> {
  let claims: Claims = {};
  let failure: HawserError | undefined;
  try {
    claims = await attempt();
  } catch (error) {
    failure = toHawserError(error, 'HAWSER_NO_RESOURCE', call);
  }
  // One reduction by `min` finds each value's range, since the least of -x is the greatest of x.
  const values = [calls.indexOf(call), ...Object.values(claims)];
  const least = new Float64Array(1 + 2 * (1 + MAX_CLAIMS));
  least.set([failure ? group.rank : Infinity, ...values.flatMap((value) => [value, -value])]);
  await reduceShort(group, least, least, 'min');

  if (least[0]! < group.size) {
    const reported = await broadcastFailure(group, call, least[0]!, failure);
    throw failure ?? reported;
  }
  for (const [i, name] of ['call', ...Object.keys(claims)].entries()) {
    const [low, high] = [least[1 + 2 * i]!, -least[2 + 2 * i]!];
    if (low === high) continue;
    if (i === 0)
      throw invalid(`Some PEs called ${calls[low]!}, while others called ${calls[high]!}.`);
    const range = /^(type|kind)/.test(name) ? '' : `, from ${low} to ${high}`;
    throw invalid(`In ${call}, the ${name} differs between PEs${range}. All must give the same.`);
  }
}

async function broadcastFailure(
  group: Group,
  call: string,
  root: number,
  failure: HawserError | undefined,
): Promise<HawserError> {
  const report = Buffer.alloc(REPORT_BYTES, ' ');
  if (failure !== undefined) report.write(`${failure.code} ${failure.message}`);
  await broadcast(group, report, root);
  const [code, ...words] = report.toString().trimEnd().split(' ');
  const message = `${call} failed on PE ${group.jobRank(root)}: ${words.join(' ')}`;
  return new HawserError(code as ErrorCode, message);
}
