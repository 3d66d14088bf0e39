import { type HawserError, ignore } from '../errors.js';
import type { Ledger } from '../observe/stats.js';
import { Cancellation, type WaitOptions } from './cancellation.js';
import { Deferred } from './waiting.js';
import type { OperationName } from '../selection/rule.js';
import type { PriorWork } from '../arguments.js';
import type { Span } from '../memory/places.js';
import type { Connection } from '../peer/connection.js';
import type { Epoch } from '../peer/scheduler.js';

interface Held {
  enter(): void;
  leave(): void;
}

/** A put, get, atomic or send that did not finish on the spot. */
export class Operation<T> extends Cancellation {
  readonly result = new Deferred<T>();
  /** Whose count of errors a failure adds to. */
  ledger: Ledger | undefined = undefined;
  /** The epoch whose flush waits for it, until it has `arrived`. */
  epoch: Epoch | undefined = undefined;
  /** Told of a cancellation once the body runs. It must make the body end soon. */
  onStop: ((error: HawserError) => void) | undefined = undefined;
  /** Whether `flush` answers for it, so that its promise may be dropped. */
  droppable: boolean;
  settled = false;

  constructor(
    private readonly connection: Connection,
    readonly name: OperationName,
    options: WaitOptions | undefined,
    private readonly held: readonly Held[],
    readonly body: () => Promise<T>,
  ) {
    super(name, options);
    this.droppable = name === 'put' || name === 'send';
    for (const each of held) each.enter();
  }

  override check(): void {
    super.check();
    if (this.connection.error !== undefined) throw this.connection.error;
  }

  /** A flush need wait for it no longer. */
  arrived(): void {
    this.epoch?.operations.leave();
    this.epoch = undefined;
  }

  async waitForWork(work: PriorWork, local: Span['place'], otherKind: string): Promise<void> {
    const { onCancel } = this;
    try {
      await this.connection.services.memories.waitForWork(work, local, otherKind, this);
    } finally {
      this.onCancel = onCancel;
    }
  }

  settle(outcome: { value: T } | { error: HawserError }): void {
    this.settled = true;
    this.dispose();
    for (const each of this.held) each.leave();
    this.arrived();
    if ('value' in outcome) {
      this.result.resolve(outcome.value);
      return;
    }
    this.ledger?.failed(this.name, outcome.error);
    if (this.droppable) this.result.promise.catch(ignore);
    this.result.reject(outcome.error);
  }
}
