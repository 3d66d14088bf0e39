import { type Fallbacks, HawserError, type Plan } from '@hawser/core/provider';
import type { Handle } from '@hawser/native';
import { Alias } from './alias.js';
import type { Side } from './allocation.js';
import { type Engine, wantsKernel } from './choices.js';
import type { Gpu } from './gpus.js';
import { Job } from './job.js';
import { Queue, type QueueServices } from './queue.js';
import { bytesOf, Cursor, halves } from './rows.js';
import { Stopwatch } from './stopwatch.js';

/**
 * A GPU's streams, by name. Each direction of the bus, and the link to each other GPU, has its own
 * hardware and so its own stream. Streams to other GPUs are named by UUID.
 */
type Streams = Partial<Record<string, Queue>>;

type Started = 'done' | Promise<void>;

function jobOf(
  target: Side,
  source: Side,
  plans: readonly Plan[],
  kernel: Handle<'kernel'> | undefined,
  release: (() => void) | undefined,
): Job {
  const cursor = new Cursor(plans, target.offset ?? 0, source.offset ?? 0);
  return new Job(target.handle, source.handle, cursor, kernel, target.resident === true, release);
}

/** Waits for every part, even after one has failed, so that none still touches memory. */
async function together(parts: readonly Promise<unknown>[], release?: () => void): Promise<void> {
  await Promise.allSettled(parts);
  release?.();
  await Promise.all(parts);
}

/** One context's copies. Each is between GPU memory and either GPU memory or pinned host memory. */
export class Copies {
  private readonly queues = new Map<Gpu, Streams>();
  private readonly stopwatches = new Map<Gpu, Record<'toHost' | 'fromHost', Stopwatch>>();
  private readonly refused = new Set<Gpu>();
  private readonly hostBytes = { directBytes: 0, stagedBytes: 0 };

  constructor(
    private readonly engine: Engine,
    private readonly fallbacks: Fallbacks,
    private readonly services: QueueServices,
  ) {}

  get counters(): Readonly<Record<string, number>> {
    return { ...this.services.counters, ...this.hostBytes };
  }

  /**
   * A copy that is `alone` starts at once, rather than wait to share a launch. If either side is a
   * lease, it is released when the copy ends, but not if this throws.
   */
  copy(target: Side, source: Side, plans: readonly Plan[], alone: boolean): Started {
    if (target.gpu === undefined || source.gpu === undefined) {
      return this.copyWithHost(target, source, plans);
    }
    const { gpu } = source;
    const apart = target.gpu !== gpu;
    if (apart) gpu.reach(target.gpu);
    // Gets and puts use the two directions of a link.
    const link = apart
      ? target.gpu.uuid
      : (target.elsewhere ?? (source.elsewhere && `from ${source.elsewhere}`));
    // A kernel may not be able to see another GPU's memory, where the copy engine always can.
    const launch = !apart && wantsKernel(this.engine, plans, link === undefined);
    const kernel = launch ? this.kernelOn(gpu) : undefined;
    const queue = this.queueFor(gpu, link ?? 'within', false);
    const job = jobOf(target, source, plans, kernel, target.release ?? source.release);
    return alone ? queue.runNow(job) : queue.push(job);
  }

  /**
   * Launches one short piece within a GPU, if its queue is idle. The caller must then call
   * `trackShort`.
   */
  launchShort(target: Side, source: Side, plan: Plan): Queue | undefined {
    const queue = target.resident ? this.queues.get(target.gpu!)?.within : undefined;
    const to = target.offset! + plan.targetOffset;
    const from = source.offset! + plan.sourceOffset;
    return queue?.launchShort(target.handle, source.handle, to, from, plan.pieceBytes)
      ? queue
      : undefined;
  }

  close(): void {
    for (const queues of this.queues.values()) {
      for (const queue of Object.values(queues)) queue!.close();
    }
    this.queues.clear();
    this.stopwatches.clear();
  }

  private copyWithHost(target: Side, source: Side, plans: readonly Plan[]): Started {
    const gpu = source.gpu ?? target.gpu!;
    const host = source.gpu ? target : source;
    this.hostBytes[host instanceof Alias ? 'directBytes' : 'stagedBytes'] += bytesOf(plans);
    const direction = host === target ? 'toHost' : 'fromHost';
    const kernel = wantsKernel(this.engine, plans, false) ? this.kernelOn(gpu) : undefined;
    // A kernel that waits for a time slice must not hold up the copy engine, so it has its own stream.
    const by = (launch: boolean, part: readonly Plan[], release?: () => void): Started => {
      const queue = this.queueFor(gpu, launch ? `${direction} by kernel` : direction, true);
      return queue.push(jobOf(target, source, part, launch ? kernel : undefined, release));
    };
    const release = target.release ?? source.release;
    if (kernel === undefined || this.engine !== 'auto')
      return by(kernel !== undefined, plans, release);
    const stopwatches = this.stopwatches.get(gpu) ?? {
      toHost: new Stopwatch(),
      fromHost: new Stopwatch(),
    };
    this.stopwatches.set(gpu, stopwatches);
    return stopwatches[direction].time(plans, (copier) =>
      copier === 'both'
        ? together(
            halves(plans).map(async (half, i) => by(i === 0, half)),
            release,
          )
        : by(copier === 'kernel', plans, release),
    );
  }

  private kernelOn(gpu: Gpu): Handle<'kernel'> | undefined {
    if (this.refused.has(gpu)) return undefined;
    try {
      return gpu.kernel;
    } catch (error) {
      if (!(error instanceof HawserError) || error.code !== 'HAWSER_UNSUPPORTED') throw error;
      this.fallbacks.report(`with its copy kernel on cuda:${gpu.ordinal}`, error);
      this.refused.add(gpu);
      return undefined;
    }
  }

  private queueFor(gpu: Gpu, name: string, withHost: boolean): Queue {
    let queues = this.queues.get(gpu);
    if (queues === undefined) this.queues.set(gpu, (queues = {}));
    return (queues[name] ??= new Queue(gpu, withHost, this.services));
  }
}
