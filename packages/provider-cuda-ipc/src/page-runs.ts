import type { Handle } from '@hawser/native';
import type { Job } from './job.js';
import { MAX_PIECE_BYTES } from './launch-shapes.js';

/** Each run takes two arguments of a native call. */
const MAX_RUNS = 1024;

/** The table of one launch for pages of one size, in many regions. */
export class PageRuns {
  readonly runs = new Float64Array(3 * MAX_RUNS);
  readonly indices: Uint32Array;
  jobs: Job[] = [];
  memories: Handle<'memory'>[] = [];
  pageBytes = 0;
  pages = 0;

  constructor(private readonly maxPages: number) {
    this.indices = new Uint32Array(2 * maxPages);
  }

  clear(): void {
    this.jobs = [];
    this.memories = [];
    this.pages = 0;
  }

  /**
   * Adds a whole job, if its pages have the size of those before it, and fit. Says whether it did.
   */
  take(job: Job): boolean {
    const { jobs, runs, indices, pages } = this;
    const { cursor } = job;
    const { targetPages, sourcePages, pieceBytes } = cursor.plans[0]!;
    if (!targetPages || !sourcePages || jobs.length === MAX_RUNS) return false;
    if (pages > 0 && (pieceBytes !== this.pageBytes || job.kernel !== jobs[0]!.kernel))
      return false;
    const plan = cursor.takeWhole(this.maxPages - pages, MAX_PIECE_BYTES);
    if (plan === undefined) return false;
    const at = 3 * jobs.length;
    runs[at] = plan.targetOffset + cursor.targetOffset;
    runs[at + 1] = plan.sourceOffset + cursor.sourceOffset;
    runs[at + 2] = plan.count;
    indices.set(targetPages, 2 * pages);
    indices.set(sourcePages, 2 * pages + plan.count);
    jobs.push(job);
    this.memories.push(job.target, job.source);
    this.pageBytes = pieceBytes;
    this.pages += plan.count;
    return true;
  }
}
