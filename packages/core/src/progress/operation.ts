import { type HawserError, ignore, toHawserError } from '../errors.js';
import { Cancellation, type Guard, type WaitOptions } from './cancellation.js';
import { pacer } from './pacer.js';
import type { Seat } from './queue.js';
import { type Activity, Deferred } from './waiting.js';

export type Use = 'read' | 'write';

/** The caller's memory, which an operation holds until it settles. */
export interface Memory {
  enter(use: Use): void;
  leave(use: Use): void;
}

/** What an operation runs under: a connection, or a key to a peer's region. */
export interface Scope {
  /** Throws if that has ended. */
  check(): void;
  /** Closes the peer shortly, unless the returned function is called first. */
  startGrace(error: HawserError): () => void;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a supervisor never looks at a result
export type AnyOperation = Operation<any>;

/** Is told of an operation's two ends, at the moment when each happens. */
export interface Supervisor {
  /** Its promise has settled. */
  onSettled(operation: AnyOperation, error: HawserError | undefined): void;
  /** Nothing of it is in flight. For an abandoned operation, this is later. */
  onEnded(operation: AnyOperation): void;
}

/** The operations between one flush and the next. */
export interface Epoch {
  readonly index: number;
  readonly operations: Activity;
}

/** The peer's scheduler, as the floors below it use it. */
export interface Sequencer {
  /** Whether an operation may go ahead on the spot, without being submitted. */
  readonly clear: boolean;
  /** Counts fences, flushes and closing. An operation can take on more work until this changes. */
  readonly barriers: number;
  /** Operations that have been submitted and have not ended. */
  readonly active: Activity;
  /** Starts the operation in its turn, or fails it with `refusal`. */
  submit<T>(operation: Operation<T>, refusal?: HawserError): Promise<T>;
  /** Starts a send that belongs to a posted operation, whatever has been issued since. */
  follow(leader: AnyOperation, send: Operation<void>): Promise<void>;
  /** Stops fences and flushes from waiting for the rest of the operation. */
  letPass(operation: AnyOperation): void;
  /** Makes later flushes wait for it again. */
  holdFlushes(operation: AnyOperation): void;
}

/**
 * A put, get, atomic, send or receive that did not finish on the spot.
 *
 * A cancelled operation is done at once, unless a thread, a device or the peer has borrowed the
 * caller's memory. Its body then winds down in the background, and may not touch that memory again.
 */
export class Operation<T> extends Cancellation {
  state: 'queued' | 'posted' | 'done' = 'queued';
  readonly result = new Deferred<T>();
  /** Counts a failure against the transport that the operation took. */
  ledger: { failed(name: Operation<T>['name'], error: HawserError): void } | undefined = undefined;
  /** Whether `flush` answers for it, so that its promise may be dropped. */
  droppable: boolean;
  supervisor: Supervisor | undefined = undefined;
  // The scheduler's records.
  epoch: Epoch | undefined = undefined;
  seat: Seat<unknown> | undefined = undefined;
  hasSlot = false;
  /** For reports. */
  byteLength = 0;
  private readonly use: Use;
  private loans = 0;
  private endGrace: () => void = ignore;
  private leaveParent: () => void = ignore;

  constructor(
    public scope: Scope,
    readonly name: 'put' | 'get' | 'atomic' | 'send' | 'receive',
    options: WaitOptions | undefined,
    private memory: Memory | undefined,
    private body: ((operation: AnyOperation) => Promise<T>) | undefined,
    /** Counts the operation until it has ended, or until `leaveActivity`. */
    private activity?: Activity,
  ) {
    super(name, options);
    this.droppable = name === 'put' || name === 'send';
    this.use = this.droppable ? 'read' : 'write';
    memory?.enter(this.use);
    activity?.enter();
  }

  /** Cancelling the parent will cancel this too. */
  inherit(parent: Guard): void {
    this.cancellable = parent.cancellable;
    this.leaveParent = parent.onCancel((error) => this.cancel(error));
  }

  override check(): void {
    super.check();
    this.scope.check();
  }

  override borrow<V>(work: Promise<V>): Promise<V> {
    if (!this.cancellable) return work;
    const giveBack = (): void => {
      if (--this.loans === 0 && this.error !== undefined) this.settle(this.error);
    };
    this.loans++;
    work.then(giveBack, giveBack);
    return work;
  }

  override cancel(error: HawserError): void {
    if (this.error !== undefined || this.state === 'done') return;
    super.cancel(error);
    if (this.state === 'queued') this.end(error);
    else if (this.loans === 0) this.settle(error);
    else this.endGrace = this.scope.startGrace(error);
  }

  /** Runs the body. */
  post(): void {
    const body = this.body!;
    this.state = 'posted';
    this.body = undefined;
    body(this).then(
      (value) => {
        // A body may need only microtasks, and a loop of such calls would never hear of a death.
        if (pacer.overdue) void pacer.result.then(() => this.end(undefined, value));
        else this.end(undefined, value);
      },
      (error: unknown) =>
        this.end(this.error ?? toHawserError(error, 'HAWSER_PEER_LOST', this.name)),
    );
  }

  /** Settles the operation, with nothing left in flight. Others may call it only while it is queued. */
  end(error: HawserError | undefined, value?: T): void {
    this.settle(error && (this.label?.about(error) ?? error), value);
    this.leaveActivity();
    this.supervisor?.onEnded(this);
  }

  leaveActivity(): void {
    this.activity?.leave();
    this.activity = undefined;
  }

  private settle(error: HawserError | undefined, value?: T): void {
    if (this.state === 'done') return;
    this.state = 'done';
    this.dispose();
    this.endGrace();
    this.leaveParent();
    this.memory?.leave(this.use);
    this.memory = this.body = undefined;
    if (error === undefined) {
      this.result.resolve(value as T);
    } else {
      this.ledger?.failed(this.name, error);
      if (this.droppable) this.result.promise.catch(ignore);
      this.result.reject(error);
    }
    this.supervisor?.onSettled(this, error);
  }
}
