import { performance } from 'node:perf_hooks';
import { Fifo, type Plan } from '@hawser/core/provider';
import type { Handle } from '@hawser/native';
import { chooseLane, type Lane, lanesInUse, type Load } from './lane.js';

/** A piece that has been on this many rails that broke is declined, in case it is what breaks them. */
const MAX_TRIES = 8;

/** A put or get. It ends when all its pieces have. */
export interface Job {
  readonly isPut: boolean;
  readonly exposure: number;
  readonly memory: Handle<'memory'>;
  readonly resolve: (served: boolean) => void;
  /** How many of its bytes have not ended. */
  left: number;
  served: boolean;
}

interface Part {
  readonly job: Job;
  readonly plan: Plan;
  readonly tries: number;
}

export type Piece = Part & Load;

/** Up to `most` bytes of a plan, from `done` on: whole pages, or else a part of one. */
export function cut(plan: Plan, done: number, most: number): Plan {
  const { count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages } = plan;
  const unit = (targetPages ?? sourcePages) ? pieceBytes : count * pieceBytes;
  const [first, inside] = [Math.floor(done / unit), done % unit];
  const pages = inside > 0 ? 0 : Math.min(Math.floor(most / unit), count - first);
  if (pages > 1 && unit === pieceBytes) {
    return {
      count: pages,
      pieceBytes,
      targetOffset: targetPages ? targetOffset : targetOffset + done,
      targetPages: targetPages?.subarray(first, first + pages),
      sourceOffset: sourcePages ? sourceOffset : sourceOffset + done,
      sourcePages: sourcePages?.subarray(first, first + pages),
    };
  }
  return {
    count: 1,
    pieceBytes: Math.min(most, unit - inside),
    targetOffset: targetOffset + (targetPages?.[first] ?? first) * unit + inside,
    targetPages: undefined,
    sourceOffset: sourceOffset + (sourcePages?.[first] ?? first) * unit + inside,
    sourcePages: undefined,
  };
}

const sizeOf = ({ count, pieceBytes }: Plan): number => count * pieceBytes;

/** Cuts one peer's long puts and gets into pieces, and spreads those over its lanes. */
export class Spreader {
  readonly lanes = new Map<object, Lane<Piece>>();
  private readonly jobs = new Set<Job>();
  /** What must be done again goes first. */
  private readonly queues = [
    new Fifo<Part & { done: number }>(),
    new Fifo<Part & { done: number }>(),
  ] as const;
  private backlog = 0;
  private closed = false;

  constructor(
    /** Whether it is in vain to wait for a rail, if there is none. */
    private readonly isHopeless: () => boolean,
  ) {}

  move(isPut: boolean, exposure: number, memory: Handle<'memory'>, plan: Plan): Promise<boolean> {
    return new Promise((resolve) => {
      if (this.closed) return resolve(false);
      const job = { isPut, exposure, memory, resolve, left: sizeOf(plan), served: true };
      this.jobs.add(job);
      this.backlog += job.left;
      this.queues[1].push({ job, plan, tries: 0, done: 0 });
      this.spread();
    });
  }

  /** Hands out as much as the lanes have room for. */
  spread(): void {
    if (this.backlog === 0) return;
    const lanes = lanesInUse(this.lanes.values());
    const hopeless = lanes.length === 0 && this.isHopeless();
    const sentAt = performance.now();
    for (const queue of this.queues) {
      for (let part; (part = queue.peek());) {
        const { job, tries } = part;
        let byteLength = sizeOf(part.plan) - part.done;
        if (hopeless || !job.served) {
          this.end({ job, byteLength }, false);
        } else {
          const lane = chooseLane(lanes, this.backlog, sentAt);
          if (lane === undefined) return;
          const plan = cut(part.plan, part.done, lane.pieceBytes(this.backlog, lanes.length === 1));
          byteLength = sizeOf(plan);
          lane.give({ job, plan, tries, byteLength, sentAt });
        }
        this.backlog -= byteLength;
        part.done += byteLength;
        if (part.done === sizeOf(part.plan)) queue.shift();
      }
    }
  }

  end({ job, byteLength }: Pick<Piece, 'job' | 'byteLength'>, served: boolean): void {
    job.served &&= served;
    job.left -= byteLength;
    if (job.left === 0 && this.jobs.delete(job)) job.resolve(job.served);
  }

  /** For a piece of which nothing more can land. */
  repeat(piece: Piece): void {
    if (this.closed || piece.tries + 1 >= MAX_TRIES) return this.end(piece, false);
    this.backlog += piece.byteLength;
    this.queues[0].push({ job: piece.job, plan: piece.plan, tries: piece.tries + 1, done: 0 });
  }

  /** Call it once every rail has stopped. */
  close(): void {
    this.closed = true;
    this.backlog = 0;
    for (const queue of this.queues) queue.drain();
    for (const job of this.jobs) job.resolve(false);
    this.jobs.clear();
  }
}
