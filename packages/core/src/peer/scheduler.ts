import { type HawserError, ignore, toHawserError } from '../errors.js';
import { memoryBarrier } from '../progress/board.js';
import { Fifo } from '../provider/fifo.js';
import { DONE, pacer } from '../progress/pacer.js';
import { Activity } from '../progress/waiting.js';
import type { Operation } from '../progress/operation.js';

/** The operations between one flush and the next. */
export interface Epoch {
  readonly index: number;
  readonly operations: Activity;
}

export interface Transports {
  /** Whether a finished put may not be visible yet. */
  hasUnflushedPuts(): boolean;
  flushPuts(): Promise<void>;
  /** Closes the peer shortly, unless the returned function is called first. */
  startGrace(error: HawserError): () => void;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- it never looks at a result
type Any = Operation<any>;

const FENCE = 'fence';
/** The rest wait as small records, which bounds the memory of any number of unawaited calls. */
const MAX_RUNNING = 512;

/** Starts one peer's operations, holds them behind fences, and remembers failures for `flush`. */
export class Scheduler {
  /** An operation may go ahead on the spot, without the scheduler. */
  clear = true;
  /** Counts fences, flushes and closing. An operation can take on more work until this changes. */
  barriers = 0;
  readonly unsettled = new Activity();
  private readonly waiting = new Fifo<Any | typeof FENCE>();
  private running = 0;
  private paused = false;
  /** Why new operations are refused. */
  refusal: HawserError | undefined = undefined;
  private epoch: Epoch = { index: 0, operations: new Activity() };
  private earlier = DONE;
  /** The first of each epoch that no flush has reported. */
  private readonly failures = new Map<number, HawserError>();

  constructor(private readonly transports: Transports) {}

  get quiet(): boolean {
    return this.unsettled.count === 0 && this.failures.size === 0;
  }

  submit<T>(operation: Operation<T>, refusal?: HawserError): Promise<T> {
    this.enter(operation, this.epoch);
    const error = this.refusal ?? refusal ?? operation.error;
    if (error !== undefined) {
      this.fail(operation, error);
    } else if (
      this.waiting.size === 0 &&
      (operation.name === 'send' || this.running < MAX_RUNNING)
    ) {
      this.start(operation);
    } else {
      operation.onCancel = (reason) => this.fail(operation, reason);
      this.wait(operation);
    }
    return operation.result.promise;
  }

  /** Starts a send that belongs to a running operation, whatever has been issued since. */
  follow(leader: Any, send: Operation<void>): void {
    this.enter(send, leader.epoch!);
    this.start(send);
  }

  /** Whether no flush has been called since the operation was submitted. */
  isCurrent(operation: Any): boolean {
    return operation.epoch === this.epoch;
  }

  fence(): void {
    this.barriers++;
    memoryBarrier();
    const busy = this.running > 0 || this.waiting.size > 0 || this.transports.hasUnflushedPuts();
    if (!busy || this.refusal !== undefined) return;
    this.wait(FENCE);
    this.advance();
  }

  /** Ends the epoch. `drained` resolves when all operations so far have arrived. */
  mark(): { index: number; drained: Promise<unknown> } {
    const { index, operations } = this.epoch;
    this.barriers++;
    this.epoch = { index: index + 1, operations: new Activity() };
    this.earlier = this.earlier.then(() => operations.idle());
    return { index, drained: this.earlier };
  }

  /** Gives the first unreported failure up to an epoch, and counts them all as reported. */
  takeFailure(upTo = Infinity): HawserError | undefined {
    let first: HawserError | undefined;
    for (const [index, error] of this.failures) {
      if (index > upTo) continue;
      first ??= error;
      this.failures.delete(index);
    }
    return first;
  }

  /** Refuses new operations. */
  close(error: HawserError): void {
    this.barriers++;
    this.refusal ??= error;
    this.clear = false;
  }

  /** Fails those that have not started too. */
  abort(error: HawserError): void {
    this.close(error);
    for (const next of this.waiting.drain())
      if (next !== FENCE && !next.settled) this.fail(next, error);
  }

  private enter(operation: Any, epoch: Epoch): void {
    this.unsettled.enter();
    epoch.operations.enter();
    operation.epoch = epoch;
  }

  private wait(next: Any | typeof FENCE): void {
    this.waiting.push(next);
    this.clear = false;
  }

  private start(operation: Any): void {
    const counted = operation.name !== 'send';
    let endGrace = ignore;
    operation.onCancel = (error) => {
      endGrace = this.transports.startGrace(error);
      operation.onStop?.(error);
    };
    const leave = (): void => {
      endGrace();
      if (counted) this.running--;
      this.advance();
    };
    if (counted) this.running++;
    pacer.charge(2048);
    const succeed = (value: unknown): void => {
      operation.settle({ value });
      this.unsettled.leave();
      leave();
    };
    operation.body().then(
      (value: unknown) => {
        // A body may need only microtasks, and a loop of such calls would never hear of a death.
        if (pacer.overdue) void pacer.result.then(() => succeed(value));
        else succeed(value);
      },
      (error: unknown) => {
        this.fail(
          operation,
          operation.error ?? toHawserError(error, 'HAWSER_PEER_LOST', operation.name),
        );
        leave();
      },
    );
  }

  private fail(operation: Any, error: HawserError): void {
    const { index } = operation.epoch ?? this.epoch;
    if (operation.droppable && !this.failures.has(index)) this.failures.set(index, error);
    operation.settle({ error });
    this.unsettled.leave();
  }

  private advance(): void {
    for (let next; !this.paused && (next = this.waiting.peek());) {
      if (this.running >= (next === FENCE ? 1 : MAX_RUNNING)) return;
      if (next === FENCE && this.transports.hasUnflushedPuts()) {
        this.pauseFor(this.transports.flushPuts());
      } else if (pacer.overdue) {
        this.pauseFor(pacer.result);
      } else {
        this.waiting.shift();
        if (next === FENCE) memoryBarrier();
        else if (!next.settled) this.start(next);
      }
    }
    this.clear = this.waiting.size === 0 && this.refusal === undefined;
  }

  /** A failed flush closes the peer, which empties the queue. */
  private pauseFor(promise: Promise<void>): void {
    this.paused = true;
    void promise.catch(ignore).then(() => {
      this.paused = false;
      this.advance();
    });
  }
}
