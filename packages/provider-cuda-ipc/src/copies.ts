import { type Fallbacks, HawserError, type Plan } from '@hawser/core/provider';
import type { Handle } from '@hawser/native';
import type { Side } from './allocation.js';
import { type Engine, wantsKernel } from './choices.js';
import type { Gpu } from './gpus.js';
import { Job } from './job.js';
import { Queue, type QueueServices } from './queue.js';
import { Cursor } from './rows.js';

/** Each direction has hardware of its own, so each has a stream. */
type Direction = 'toHost' | 'fromHost' | 'between';

/** One context's copies, each between a GPU's memory and more of that, or pinned host memory. */
export class Copies {
  private readonly queues = new Map<Gpu, Partial<Record<Direction, Queue>>>();
  private readonly refused = new Set<Gpu>();

  constructor(
    private readonly engine: Engine,
    private readonly fallbacks: Fallbacks,
    private readonly services: QueueServices,
  ) {}

  get counters(): Readonly<Record<string, number>> {
    return this.services.counters;
  }

  /** One that is `alone` has nothing to share a launch with. */
  copy(target: Side, source: Side, plans: readonly Plan[], alone: boolean): 'done' | Promise<void> {
    const gpu = source.gpu ?? target.gpu!;
    const other = target.gpu ?? gpu;
    if (other !== gpu) gpu.reach(other);
    const direction = !target.gpu ? 'toHost' : source.gpu ? 'between' : 'fromHost';
    // A kernel may not be able to see another GPU's memory, where the copy engine always can.
    const launch = other === gpu && wantsKernel(this.engine, plans, direction !== 'between');
    const cursor = new Cursor(plans, target.offset ?? 0, source.offset ?? 0);
    const job = new Job(
      target.handle,
      source.handle,
      cursor,
      launch ? this.kernelOn(gpu) : undefined,
      target.resident === true,
    );
    const queue = this.queueFor(gpu, direction);
    if (alone) queue.rush(job);
    else queue.push(job);
    return job.outcome();
  }

  /** Launches one short piece within a GPU, if nothing is in the way. The caller must `follow` it. */
  launchShort(target: Side, source: Side, plan: Plan): Queue | undefined {
    const queue = target.resident ? this.queues.get(target.gpu!)?.between : undefined;
    const to = target.offset! + plan.targetOffset;
    const from = source.offset! + plan.sourceOffset;
    return queue?.launchShort(target.handle, source.handle, to, from, plan.pieceBytes)
      ? queue
      : undefined;
  }

  close(): void {
    for (const queues of this.queues.values()) {
      for (const queue of Object.values(queues)) queue.close();
    }
    this.queues.clear();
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

  private queueFor(gpu: Gpu, direction: Direction): Queue {
    let queues = this.queues.get(gpu);
    if (queues === undefined) this.queues.set(gpu, (queues = {}));
    return (queues[direction] ??= new Queue(gpu, this.services));
  }
}
