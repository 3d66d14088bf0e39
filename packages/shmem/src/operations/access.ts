import type { RemoteRegion, TransferOptions } from '@hawser/core';
import { limited } from '../limits.js';
import type { Segment } from '../memory/segment.js';
import type { Parts } from '../parts.js';

/**
 * The long way to a PE's copy of a segment: it connects and fetches the key if need be, keeps the
 * operation's place in line, and holds all of that to the caller's options.
 */
export function access<T>(
  { links, completion }: Parts,
  rank: number,
  segment: Segment,
  options: TransferOptions | undefined,
  start: (remote: RemoteRegion, options: TransferOptions | undefined) => Promise<T>,
): Promise<T> {
  const link = completion.use(links.to(rank));
  const remote = link.ready(segment);
  if (remote !== undefined) return start(remote, options);
  const needs = (): Promise<RemoteRegion> => link.attach(segment);
  if (options === undefined) return link.later(needs, (attached) => start(attached, undefined));
  return limited(`operation on PE ${rank}`, options, (signal) =>
    link.later(
      needs,
      (attached) => start(attached, { signal, stream: options.stream, event: options.event }),
      signal,
    ),
  );
}
