import type { HawserError } from '@hawser/core';
import type { Watchdog } from './collectives/watchdog.js';
import type { Completion } from './links/completion.js';
import type { Links } from './links/links.js';
import type { Heap } from './memory/heap.js';
import type { Objects } from './memory/objects.js';
import type { RecentPut } from './operations/recent-put.js';

/** What the operations of one PE share. */
export interface Parts {
  readonly links: Links;
  readonly completion: Completion;
  readonly watchdog: Watchdog;
  readonly heap: Heap;
  readonly objects: Objects;
  readonly recentPut: RecentPut;
  /** Whether connections are made, and keys fetched, ahead of their first use. */
  readonly eager: boolean;
  readonly spinMicroseconds: number;
  /** The tag of the next team that this PE joins. */
  nextTag: number;
  /** What calls reject with, once `finalize` has been called. */
  closedError: HawserError | undefined;
}

export function checkOpen({ closedError }: Parts): void {
  if (closedError !== undefined) throw closedError;
}
