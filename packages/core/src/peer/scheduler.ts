import { type HawserError, ignore } from '../errors.js';
import { memoryBarrier } from '../progress/board.js';
import type { Label } from '../progress/cancellation.js';
import type {
  AnyOperation,
  Epoch,
  Operation,
  Sequencer,
  Supervisor,
} from '../progress/operation.js';
import { DONE, pacer } from '../progress/pacer.js';
import { Queue, type Seat } from '../progress/queue.js';
import { Activity } from '../progress/waiting.js';

export interface Transports {
  /** Whether a finished put may not be visible yet. */
  hasUnflushedPuts(): boolean;
  flushPuts(): Promise<void>;
}

const FENCE = 'fence';
/** Operations beyond this many wait as small records, which bounds the memory of unawaited calls. */
export const MAX_RUNNING = 512;
/** A round trip between hosts can have room for many more. */
export const MAX_RUNNING_FAR = 4096;

type Waiter = AnyOperation | typeof FENCE;

/**
 * Starts one peer's operations, holds them behind fences, and remembers failures for `flush`. An
 * abandoned operation holds back fences and flushes until it has ended, since it may still land.
 */
export class Scheduler implements Sequencer, Supervisor {
  clear = true;
  barriers = 0;
  readonly active = new Activity();
  /** Operations whose promise is pending. */
  readonly unsettled = new Activity();
  /** How many operations have ended. */
  ended = 0;
  /** The puts, gets and atomics that are posted. */
  readonly posted = {
    put: { count: 0, bytes: 0 },
    get: { count: 0, bytes: 0 },
    atomic: { count: 0, bytes: 0 },
  };
  /** Why new operations are refused. */
  refusal: HawserError | undefined = undefined;
  private readonly waiting = new Queue<Waiter>();
  /** How many puts, gets and atomics are posted. Sends have a queue of their own. */
  private running = 0;
  private paused = false;
  private epoch: Epoch = { index: 0, operations: new Activity() };
  /** Resolves when all epochs before this one have drained. */
  private earlier = DONE;
  /** By epoch, the first failure that no flush has reported. */
  private readonly failures = new Map<number, HawserError>();

  constructor(
    private readonly transports: Transports,
    private readonly label?: Label,
    readonly maxRunning = MAX_RUNNING,
  ) {}

  get quiet(): boolean {
    return this.active.count === 0 && this.failures.size === 0;
  }

  submit<T>(operation: Operation<T>, refusal?: HawserError): Promise<T> {
    this.enter(operation, this.epoch);
    const error = this.refusal ?? refusal ?? operation.error;
    const hasRoom = operation.name === 'send' || this.running < this.maxRunning;
    if (error !== undefined) operation.end(error);
    else if (hasRoom && this.waiting.first === undefined) this.start(operation);
    else operation.seat = this.wait(operation);
    return operation.result.promise;
  }

  follow(leader: AnyOperation, send: Operation<void>): Promise<void> {
    this.enter(send, leader.epoch!);
    this.start(send);
    return send.result.promise;
  }

  letPass(operation: AnyOperation): void {
    operation.epoch?.operations.leave();
    operation.epoch = undefined;
    if (!operation.hasSlot) return;
    operation.hasSlot = false;
    this.run(operation, -1);
    this.advance();
  }

  holdFlushes(operation: AnyOperation): void {
    if (operation.epoch === undefined) (operation.epoch = this.epoch).operations.enter();
  }

  onSettled(operation: AnyOperation, error: HawserError | undefined): void {
    const { index } = operation.epoch ?? this.epoch;
    if (error && operation.droppable && !this.failures.has(index)) this.failures.set(index, error);
    this.unsettled.leave();
  }

  onEnded(operation: AnyOperation): void {
    this.ended++;
    this.active.leave();
    this.letPass(operation);
    if (operation.seat?.taken !== true) return;
    this.waiting.remove(operation.seat as Seat<Waiter>);
    this.advance();
  }

  fence(): void {
    const last = this.waiting.last?.item;
    this.barriers++;
    memoryBarrier();
    const busy = this.running > 0 || last !== undefined || this.transports.hasUnflushedPuts();
    if (!busy || last === FENCE || this.refusal !== undefined) return;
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

  /** The operations that have not started, each with whether a fence is ahead of it. */
  *queued(): Iterable<[operation: AnyOperation, fenced: boolean]> {
    let fenced = false;
    for (const next of this.waiting) {
      if (next === FENCE) fenced = true;
      else yield [next, fenced];
    }
  }

  /** Refuses new operations. */
  close(error: HawserError): void {
    this.barriers++;
    this.refusal ??= error;
    this.clear = false;
  }

  /** Refuses new operations, and fails those that have not started. */
  abort(error: HawserError): void {
    this.close(error);
    for (let next; (next = this.waiting.shift());) if (next !== FENCE) next.end(error);
  }

  private enter(operation: AnyOperation, epoch: Epoch): void {
    this.active.enter();
    this.unsettled.enter();
    epoch.operations.enter();
    operation.epoch = epoch;
    operation.supervisor = this;
    operation.label = this.label;
  }

  private run({ name, byteLength }: AnyOperation, step: 1 | -1): void {
    const { put, get, atomic } = this.posted;
    const posted = name === 'put' ? put : name === 'get' ? get : atomic;
    this.running += step;
    posted.count += step;
    posted.bytes += step * byteLength;
  }

  private wait(next: Waiter): Seat<Waiter> {
    this.clear = false;
    return this.waiting.push(next);
  }

  private start(operation: AnyOperation): void {
    operation.hasSlot = operation.name !== 'send';
    if (operation.hasSlot) this.run(operation, 1);
    pacer.charge(2048);
    operation.post();
  }

  private advance(): void {
    for (let next; !this.paused && (next = this.waiting.first?.item);) {
      if (this.running >= (next === FENCE ? 1 : this.maxRunning)) return;
      if (next === FENCE && this.transports.hasUnflushedPuts()) {
        this.pauseFor(this.transports.flushPuts());
      } else if (pacer.overdue) {
        this.pauseFor(pacer.result);
      } else {
        this.waiting.shift();
        if (next === FENCE) memoryBarrier();
        else this.start(next);
      }
    }
    this.clear = this.waiting.first === undefined && this.refusal === undefined;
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
