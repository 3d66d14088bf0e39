import type { RemoteRegion } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import type { Link } from '../links/link.js';

/**
 * Caches the target of the last put of one element. That is usually a flag, which is set repeatedly
 * while another PE waits for it. Checking and locating it each time would add a fifth to that wait.
 */
export class RecentPut {
  remote: RemoteRegion | undefined;
  offset = 0;
  private link: Link | undefined;
  private dest: object | undefined;
  private source: object | undefined;

  remember(dest: object, source: object, link: Link, remote: RemoteRegion, offset: number): void {
    this.dest = dest;
    this.source = source;
    this.link = link;
    this.remote = remote;
    this.offset = offset;
  }

  /** Call it when a symmetric object is freed, and when calls are refused. */
  forget(): void {
    this.dest = this.source = this.link = this.remote = undefined;
  }

  /** Whether this put repeats the cached one, and so can go straight to core. */
  covers(dest: object, source: object, rank: number): boolean {
    const { link } = this;
    return (
      link !== undefined &&
      dest === this.dest &&
      source === this.source &&
      rank === link.rank &&
      // Its buffer may have been resized or transferred.
      (source as TypedArray).length === 1 &&
      link.dirty &&
      link.backlog === 0
    );
  }
}
