import { Fifo, type Plan, type Poller, type Progress } from '@hawser/core/provider';
import { cudaAddon, type Handle, planArguments } from '@hawser/native';
import { driver, fromDriver } from './driver.js';
import type { Gpu } from './gpus.js';
import { launchShape } from './page-kernel.js';

/** The driver blocks the thread when about a thousand launches are queued. */
const MAX_IN_FLIGHT = 128;

interface Work {
  readonly target: Handle<'memory'>;
  readonly source: Handle<'memory'>;
  readonly plan: Plan;
  resolve(): void;
  reject(error: unknown): void;
}

/** One context's stream on one GPU. It polls for a while, and then leaves the waiting to a thread. */
export class Queue implements Poller {
  private readonly native = cudaAddon();
  private readonly handle: Handle<'queue'>;
  private readonly inFlight = new Fifo<Work>();
  private readonly waiting = new Fifo<Work>();
  private readonly stopPolling: () => void;
  private threadWaits = false;
  private closed = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly progress: Progress,
    private readonly spin: number,
  ) {
    this.handle = driver('make a CUDA stream', (native) => native.cudaCreateQueue(gpu.handle));
    this.stopPolling = progress.add(this);
  }

  /** One piece goes by the copy engine, and any more by one launch of our kernel. */
  copy(target: Handle<'memory'>, source: Handle<'memory'>, plan: Plan): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ target, source, plan, resolve, reject });
      this.fill();
    });
  }

  poll(): boolean {
    if (this.inFlight.size === 0) return false;
    try {
      const finished = this.native.cudaPoll(this.handle);
      if (finished === 0) return false;
      for (let i = 0; i < finished; i++) this.inFlight.shift()!.resolve();
    } catch (error) {
      for (const work of this.inFlight.drain()) work.reject(fromDriver(error, 'copy on the GPU'));
    }
    this.fill();
    return true;
  }

  sleep(): void {
    if (this.inFlight.size === 0 || this.threadWaits) return;
    this.threadWaits = true;
    // The next poll finds any error.
    const wake = (): void => {
      this.threadWaits = false;
      this.progress.stir();
    };
    this.native.cudaWaitForQueue(this.gpu.handle, this.handle).then(wake, wake);
  }

  /** What is in flight finishes first. */
  close(): void {
    this.closed = true;
    this.fill();
  }

  private fill(): void {
    for (let work; this.inFlight.size < MAX_IN_FLIGHT && (work = this.waiting.shift());) {
      try {
        this.start(work);
        this.inFlight.push(work);
      } catch (error) {
        work.reject(fromDriver(error, 'copy on the GPU'));
      }
    }
    if (this.inFlight.size > 0) {
      this.progress.stir(this.spin);
    } else if (this.closed) {
      this.stopPolling();
      this.native.release(this.handle);
    }
  }

  private start({ target, source, plan }: Work): void {
    const { native, handle } = this;
    if (plan.count === 1) native.cudaEnqueue(handle, target, source, ...planArguments(plan));
    else
      native.cudaEnqueue(
        handle,
        target,
        source,
        ...planArguments(plan),
        this.gpu.kernel,
        ...launchShape(plan.pieceBytes),
      );
  }
}
