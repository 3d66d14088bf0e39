import type { Allocation, Plan, Progress } from '@hawser/core/provider';
import type { HostMemory } from '@hawser/native';
import { CudaAllocation } from './allocation.js';
import type { Gpu } from './gpus.js';
import { Queue } from './queue.js';

/** One context's copies, each between a GPU's memory and more of that, or pinned host memory. */
export class Copies {
  readonly counters = { copies: 0, launches: 0 };
  private readonly queues = new Map<Gpu, Queue>();

  constructor(
    private readonly progress: Progress,
    private readonly spin: number,
  ) {}

  async copy(target: Allocation, source: Allocation, plan: Plan): Promise<void> {
    const [to, from] = [target, source] as [
      CudaAllocation | HostMemory,
      CudaAllocation | HostMemory,
    ];
    const { gpu } = (to instanceof CudaAllocation ? to : from) as CudaAllocation;
    const queue = this.queueFor(gpu);
    const targetOffset = plan.targetOffset + (to instanceof CudaAllocation ? to.offset : 0);
    const sourceOffset = plan.sourceOffset + (from instanceof CudaAllocation ? from.offset : 0);
    const placed = { ...plan, targetOffset, sourceOffset };
    // A kernel may not be able to see another GPU's memory, where the copy engine always can.
    const parts = from instanceof CudaAllocation && from.gpu !== gpu ? eachPiece(placed) : [placed];
    this.counters[parts[0]!.count > 1 ? 'launches' : 'copies'] += parts.length;
    if (parts.length === 1) return queue.copy(to.handle, from.handle, placed);
    const outcomes = await Promise.allSettled(
      parts.map((part) => queue.copy(to.handle, from.handle, part)),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  close(): void {
    for (const queue of this.queues.values()) queue.close();
    this.queues.clear();
  }

  private queueFor(gpu: Gpu): Queue {
    let queue = this.queues.get(gpu);
    if (queue === undefined)
      this.queues.set(gpu, (queue = new Queue(gpu, this.progress, this.spin)));
    return queue;
  }
}

function eachPiece({ count, pieceBytes, ...plan }: Plan): Plan[] {
  return Array.from({ length: count }, (_, i) => ({
    count: 1,
    pieceBytes,
    targetOffset: plan.targetOffset + (plan.targetPages?.[i] ?? i) * pieceBytes,
    sourceOffset: plan.sourceOffset + (plan.sourcePages?.[i] ?? i) * pieceBytes,
    targetPages: undefined,
    sourcePages: undefined,
  }));
}
