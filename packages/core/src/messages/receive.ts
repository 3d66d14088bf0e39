import type { PriorWork } from '../arguments.js';
import { HawserError } from '../errors.js';
import type { Span } from '../memory/places.js';
import type { Cancellation } from '../progress/cancellation.js';
import { type Entry, nextSequence, type TagQueue } from './tag-queue.js';

/** A `Message`, as the floors below the public classes see it. */
export interface Received {
  readonly peer: object;
  readonly tag: number;
  readonly byteLength: number;
  readonly data: unknown;
}

/** Where a receive's bytes go. */
export interface Target {
  /** What the caller gave. */
  readonly data: unknown;
  /** Throws if that has been freed since. */
  span(): Span;
}

/** A call of `receive`, from when it is made until it settles. */
export class Receive {
  into: Target | undefined = undefined;
  after: PriorWork | undefined = undefined;
  /** Only where there is a signal or a timeout. It is disposed of when the call settles. */
  cancellation: Cancellation | undefined = undefined;
  /** The queue that it waits in, and returns to if its message is withdrawn. A handler's has none. */
  home: TagQueue<Receive> | undefined = undefined;
  /** Told when it joins that queue or leaves it. */
  onMove: (() => void) | undefined = undefined;
  private readonly sequence = nextSequence();
  private entry: Entry<Receive> | undefined = undefined;

  constructor(
    /** Perhaps ANY_TAG. */
    readonly tag: number,
    private readonly resolve: (message: Received) => void,
    private readonly reject: (error: unknown) => void,
  ) {}

  get cancelled(): boolean {
    return this.cancellation?.error !== undefined;
  }

  get waiting(): boolean {
    return this.entry?.queued === true;
  }

  wait(): void {
    const first = this.entry === undefined;
    this.entry = this.home!.push(this.tag, this, this.sequence);
    this.onMove?.();
    if (!first) return;
    this.cancellation?.onCancel((error) => {
      if (!this.waiting) return;
      this.leave();
      this.fail(error);
    });
  }

  /** Takes it out of the queue that it waits in. */
  leave(): void {
    this.home!.remove(this.entry!);
    this.onMove?.();
  }

  /** Where a message of this length goes. Throws if it cannot, before the message is taken. */
  target(byteLength: number): Span | undefined {
    const span = this.into?.span();
    if (span === undefined || byteLength <= span.byteLength) return span;
    throw new HawserError(
      'HAWSER_TRUNCATED',
      `A message of ${byteLength} bytes does not fit ${span.byteLength}. It is still queued: ` +
        'receive it into more room, or discard its tag.',
    );
  }

  succeed(message: Received): void {
    this.cancellation?.dispose();
    this.resolve(message);
  }

  fail(error: unknown): void {
    this.cancellation?.dispose();
    this.reject(error);
  }
}
