import { setTimeout } from 'node:timers';
import { Fifo, type Poller, type Progress } from '@hawser/core/provider';
import { cudaAddon, type Handle } from '@hawser/native';
import { driver, fromDriver } from './driver.js';
import type { Gpu } from './gpus.js';
import { Completion, type Job } from './job.js';
import { MAX_PIECE_BYTES, MAX_SHORT_BYTES, pagesShape, piecesShape } from './launch-shapes.js';
import { PageRuns } from './page-runs.js';
import { bytesOf, Rows } from './rows.js';
import type { Tracer } from './tracer.js';

/** Each submission in flight holds a CUDA event. */
const MAX_SUBMISSIONS = 128;
/** The driver blocks the thread when about a thousand copies and launches are queued. */
const MAX_CALLS = 512;
/** A call takes the driver a few microseconds, and the event loop waits meanwhile. */
const CALLS_AT_ONCE = 256;
/** The driver starts a batch only when it has read all of it, so short ones keep the bus busier. */
const BATCH_PIECES = 256;
/** This many pieces of a batch take as long as one call. */
const BATCHED_PER_CALL = 4;
/**
 * This many bytes keep a GPU busy for longer than a launch takes, so they start without waiting for
 * more jobs.
 */
const EAGER_BYTES = 32 << 20;
const MAX_LAUNCH_PIECES = 16_384;
/**
 * How long to spin for a short copy. It ends within this, sooner than the next turn of the event
 * loop.
 */
const SHORT_SPIN_MICROSECONDS = 15;

/**
 * A transfer over the bus gets one spin for each this many bytes, since waking from a sleep adds up
 * to 0.2 ms.
 */
const BUS_BYTES_EACH_SPIN = 16 << 20;
const MAX_SPINS = 8;

const NOW = Promise.resolve();
let scratch: Rows | undefined;
let scratchRuns: PageRuns | undefined;

export interface QueueServices {
  readonly progress: Progress;
  readonly spin: number;
  readonly tracer: Tracer;
  readonly counters: { copies: number; launches: number; launchedPieces: number };
}

interface Submission {
  /** Every job but the last ends with this submission. The last does if `lastEnds`. */
  readonly jobs: readonly (Job | Completion)[];
  readonly lastEnds: boolean;
  readonly calls: number;
  readonly bytes: number;
  readonly range: bigint | undefined;
}

/**
 * One CUDA stream. Kernel jobs that are pushed in one microtask share a launch, and a long job
 * takes several. The queue polls for a while, and then leaves the waiting to a thread.
 */
export class Queue implements Poller {
  private readonly native = cudaAddon();
  private readonly handle: Handle<'queue'>;
  /** Whether the copy engine takes many pieces in one call. */
  private readonly batches: boolean;
  private readonly waiting = new Fifo<Job>();
  private readonly inFlight = new Fifo<Submission>();
  private readonly stopPolling: () => void;
  /** Set once the kernel has been launched on this stream. */
  private kernel: Handle<'kernel'> | undefined;
  private calls = 0;
  /** These two are for the jobs that were pushed since the stream was last filled. */
  private pushedBytes = 0;
  private shared: Completion | undefined;
  private bytesInFlight = 0;
  private due = false;
  private threadWaits = false;
  private closed = false;

  constructor(
    gpu: Gpu,
    private readonly withHost: boolean,
    private readonly services: QueueServices,
  ) {
    this.handle = driver('make a CUDA stream', (native) => native.cudaCreateQueue(gpu.handle));
    this.batches = withHost && this.native.cudaHasBatches();
    this.stopPolling = services.progress.add(this);
  }

  push(job: Job): 'done' | Promise<void> {
    const bytes = bytesOf(job.cursor.plans);
    // Short kernel jobs will share a launch, so they can share one promise.
    const shares = job.kernel !== undefined && bytes < EAGER_BYTES;
    const completion = (job.completion = (
      shares ? (this.shared ??= new Completion()) : new Completion()
    ).join());
    this.waiting.push(job);
    if ((this.pushedBytes += bytes) >= EAGER_BYTES) {
      this.fill();
    } else if (!this.due) {
      this.due = true;
      void NOW.then(this.start);
    }
    return completion.outcome();
  }

  /** Starts a job at once, and spins briefly for its end. */
  runNow(job: Job): 'done' | Promise<void> {
    const completion = (job.completion = new Completion().join());
    this.waiting.push(job);
    this.fill();
    if (this.inFlight.size === 1)
      this.collect(Math.min(this.services.spin, SHORT_SPIN_MICROSECONDS));
    return completion.outcome();
  }

  /**
   * Launches a short copy if the queue is idle, and says whether it did. If so, call `trackShort` next.
   */
  launchShort(
    target: Handle<'memory'>,
    source: Handle<'memory'>,
    to: number,
    from: number,
    size: number,
  ): boolean {
    const { kernel } = this;
    const idle = this.inFlight.size === 0 && this.waiting.size === 0;
    if (!kernel || size > MAX_SHORT_BYTES || !idle || this.services.tracer.enabled) return false;
    try {
      this.native.cudaSubmitShort(this.handle, kernel, target, source, to, from, size);
      return true;
    } catch (error) {
      throw fromDriver(error, 'copy on the GPU');
    }
  }

  trackShort(): 'done' | Promise<void> {
    const completion = new Completion().join();
    this.inFlight.push({
      jobs: [completion],
      lastEnds: true,
      calls: 1,
      bytes: 0,
      range: undefined,
    });
    this.calls++;
    this.services.counters.launches++;
    this.services.counters.launchedPieces++;
    if (!this.collect(Math.min(this.services.spin, SHORT_SPIN_MICROSECONDS))) this.stirOrFinish();
    return completion.outcome();
  }

  poll(): boolean {
    if (this.inFlight.size === 0 && this.waiting.size === 0) return false;
    const finished = this.collect(0);
    return this.fill() || finished;
  }

  sleep(): void {
    if (this.inFlight.size === 0 || this.threadWaits) return;
    this.threadWaits = true;
    // The next poll finds any error.
    const wake = (): void => {
      this.threadWaits = false;
      this.services.progress.stir();
    };
    try {
      this.native.cudaWaitForQueue(this.handle).then(wake, wake);
    } catch {
      setTimeout(wake, 1);
    }
  }

  /** The jobs that are queued finish first. */
  close(): void {
    this.closed = true;
    this.stirOrFinish();
  }

  private readonly start = (): void => {
    this.due = false;
    this.fill();
  };

  private fill(): boolean {
    const before = this.calls;
    this.pushedBytes = 0;
    this.shared = undefined;
    const limit = Math.min(before + CALLS_AT_ONCE, MAX_CALLS);
    while (this.waiting.size > 0 && this.calls < limit && this.inFlight.size < MAX_SUBMISSIONS) {
      if (!this.launchPlan() && !this.launchPageRuns()) this.submit(limit - this.calls);
    }
    return this.calls > before;
  }

  /**
   * A lone job of pages needs no table of rows, since the kernel reads its page indices directly.
   */
  private launchPlan(): boolean {
    const job = this.waiting.peek()!;
    const { kernel, target, source, cursor } = job;
    if (kernel === undefined || this.waiting.size > 1) return false;
    const plan = cursor.takeWhole(MAX_LAUNCH_PIECES, MAX_PIECE_BYTES);
    if (plan === undefined) return false;
    this.waiting.shift();
    const { tileBytes, threads, group } = pagesShape(plan.pieceBytes, this.withHost);
    this.issue([job], plan.count, plan.count * plan.pieceBytes, () =>
      this.native.cudaSubmitPages(
        this.handle,
        kernel,
        tileBytes,
        threads,
        group,
        target,
        source,
        plan.targetOffset + cursor.targetOffset,
        plan.sourceOffset + cursor.sourceOffset,
        plan.pieceBytes,
        plan.count,
        plan.targetPages,
        plan.sourcePages,
      ),
    );
    return true;
  }

  /** Several jobs whose pages have one size need no table of rows either. */
  private launchPageRuns(): boolean {
    const { waiting } = this;
    const { kernel } = waiting.peek()!;
    if (kernel === undefined || waiting.size === 1) return false;
    const table = (scratchRuns ??= new PageRuns(MAX_LAUNCH_PIECES));
    while (waiting.size > 0 && table.take(waiting.peek()!)) waiting.shift();
    const { jobs, memories, pages, pageBytes, runs, indices } = table;
    if (pages === 0) return false;
    table.clear();
    const { tileBytes, threads, group } = pagesShape(pageBytes, this.withHost);
    this.issue(jobs, pages, pages * pageBytes, () =>
      this.native.cudaSubmitPageRuns(
        this.handle,
        kernel,
        tileBytes,
        threads,
        group,
        pageBytes,
        runs,
        indices,
        ...memories,
      ),
    );
    return true;
  }

  private submit(maxCalls: number): void {
    const { native, waiting } = this;
    const rows = (scratch ??= new Rows(MAX_LAUNCH_PIECES));
    const { kernel } = waiting.peek()!;
    const jobs: Job[] = [];
    const runs: (Handle<'memory'> | number)[] = [];
    let job: Job;
    rows.clear();
    do {
      jobs.push((job = waiting.peek()!));
      const count = kernel
        ? rows.take(job.cursor, rows.capacity, MAX_PIECE_BYTES)
        : rows.take(job.cursor, this.batches ? BATCH_PIECES : maxCalls, Infinity);
      runs.push(job.target, job.source, count);
      if (job.cursor.done) waiting.shift();
    } while (kernel && rows.count < rows.capacity && waiting.peek()?.kernel === kernel);

    const { tiles, threads } = piecesShape(rows.count, rows.bytes, this.withHost);
    const { target, source, resident } = job;
    const { values, count, bytes } = rows;
    this.issue(jobs, count, bytes, () =>
      kernel && resident && count === 1 && bytes <= MAX_SHORT_BYTES
        ? native.cudaSubmitShort(this.handle, kernel, target, source, values[0]!, values[1]!, bytes)
        : native.cudaSubmit(this.handle, runs, values, kernel, tiles, threads),
    );
  }

  private issue(jobs: readonly Job[], pieces: number, bytes: number, call: () => void): void {
    const { services } = this;
    const { kernel, cursor } = jobs.at(-1)!;
    const calls = kernel ? 1 : Math.ceil(pieces / (this.batches ? BATCHED_PER_CALL : 1));
    const range = services.tracer.start(kernel ? 'hawser launch' : 'hawser copy');
    const submission = { jobs, lastEnds: cursor.done, calls, bytes, range };
    try {
      call();
      this.inFlight.push(submission);
      this.calls += calls;
      this.bytesInFlight += bytes;
      this.kernel ??= kernel;
      services.counters[kernel ? 'launches' : 'copies'] += kernel ? 1 : pieces;
      if (kernel) services.counters.launchedPieces += pieces;
    } catch (error) {
      this.fail(submission, error);
    }
    this.stirOrFinish();
  }

  private collect(spin: number): boolean {
    try {
      const finished = this.native.cudaPoll(this.handle, spin);
      if (finished === 0) return false;
      for (let i = 0; i < finished; i++) {
        const { jobs, lastEnds, calls, bytes, range } = this.inFlight.shift()!;
        this.calls -= calls;
        this.bytesInFlight -= bytes;
        this.services.tracer.end(range);
        for (let j = 0; j < jobs.length - (lastEnds ? 0 : 1); j++) jobs[j]!.end();
      }
    } catch (error) {
      for (const submission of this.inFlight.drain()) this.fail(submission, error);
      this.calls = this.bytesInFlight = 0;
    }
    this.stirOrFinish();
    return true;
  }

  /** By now the stream is idle, so no earlier part of these jobs still touches memory. */
  private fail({ jobs, range }: Submission, cause: unknown): void {
    this.services.tracer.end(range);
    if (jobs.at(-1) === this.waiting.peek()) this.waiting.shift();
    for (const job of jobs) job.end(fromDriver(cause, 'copy on the GPU'));
  }

  private stirOrFinish(): void {
    if (this.inFlight.size > 0 || this.waiting.size > 0) {
      const spins = this.withHost ? Math.ceil(this.bytesInFlight / BUS_BYTES_EACH_SPIN) : 1;
      this.services.progress.stir(this.services.spin * Math.max(1, Math.min(spins, MAX_SPINS)));
    } else if (this.closed) {
      this.stopPolling();
      this.native.release(this.handle);
    }
  }
}
