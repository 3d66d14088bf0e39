import type { RemoteRegion, TransferOptions } from '@hawser/core';
import { limited } from '../limits.js';
import type { Segment } from '../memory/segment.js';
import type { Parts } from '../parts.js';

/**
 * Starts an operation on a PE's copy of a segment. If need be it first connects and fetches the
 * key, keeping the order of operations, under the caller's timeout and signal.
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
  if (options === undefined) return link.enqueue(needs, (attached) => start(attached, undefined));
  return limited(`operation on PE ${rank}`, options, (signal) =>
    link.enqueue(
      needs,
      (attached) => start(attached, { signal, stream: options.stream, event: options.event }),
      signal,
    ),
  );
}
