import type { Peer } from '../api/peer.js';
import { HawserError, invalid } from '../errors.js';
import { type Data, toSpan } from '../api/region.js';
import { Cancellation } from '../progress/cancellation.js';
import {
  checkTag,
  checkTransferOptions,
  type PriorWork,
  priorWork,
  type TransferOptions,
} from '../arguments.js';
import type { Span } from '../memory/places.js';
import { ANY_TAG, type Entry, type TagQueue } from './tag-queue.js';

/** What `receive` takes. */
export interface ReceiveOptions<
  Into extends Data | undefined = Data | undefined,
> extends TransferOptions {
  /** Without one, any tag will do. */
  readonly tag?: number;
  /** Where the bytes go. Without it, they come in a fresh buffer. */
  readonly into?: Into;
}

/** `data` has the message's bytes, unless they went into a region or a list: then it is that. */
export interface Message<Into extends Data | undefined = undefined> {
  /** The sender. */
  readonly peer: Peer;
  /** The one that it was sent with. */
  readonly tag: number;
  /** The message's own length, which may be less than that of `into`. */
  readonly byteLength: number;
  /** The bytes, or the region or list that they went into. */
  readonly data: Into extends ArrayBufferView | undefined ? Buffer : Into;
}

export type AnyMessage = Message<Data | undefined>;

const RECEIVE = 'receive';

/** The tag, or ANY_TAG, if the options ask for nothing else. */
export function plainReceiveTag(options: ReceiveOptions | null | undefined): number | undefined {
  if (options === undefined) return ANY_TAG;
  if (typeof options !== 'object' || options === null) return undefined;
  const { tag, into, signal, timeout } = options;
  const plain =
    into === undefined &&
    signal === undefined &&
    timeout === undefined &&
    priorWork(options) === undefined;
  return plain && typeof tag === 'number' && tag >>> 0 === tag ? tag : undefined;
}

/** Where a receive waits. */
interface Seat {
  readonly queue: TagQueue<Receive>;
  readonly entry: Entry<Receive>;
  readonly onLeave: (() => void) | undefined;
}

/** A call of `receive`, from when it is made until it settles. */
export class Receive {
  readonly tag: number = ANY_TAG;
  readonly into: Data | undefined = undefined;
  readonly after: PriorWork | undefined = undefined;
  /** Made only where it is needed, since most receives have no signal or timeout. */
  cancellation: Cancellation | undefined = undefined;
  private seat: Seat | undefined = undefined;

  constructor(
    options: ReceiveOptions | undefined,
    private readonly resolve: (message: AnyMessage) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    if (options === undefined) return;
    checkTransferOptions(options);
    if (ArrayBuffer.isView(options)) throw invalid('Pass the target as receive({ into }).');
    if (options.tag !== undefined) this.tag = checkTag(options.tag);
    this.into = options.into;
    this.after = priorWork(options);
    if (this.into !== undefined) toSpan(this.into, true);
    if (options.signal !== undefined || options.timeout !== undefined) {
      this.cancellation = new Cancellation(RECEIVE, options);
      if (this.cancellation.error !== undefined) this.fail(this.cancellation.error);
    }
  }

  get cancelled(): boolean {
    return this.cancellation?.error !== undefined;
  }

  guard(): Cancellation {
    return (this.cancellation ??= new Cancellation(RECEIVE, undefined));
  }

  wait(queue: TagQueue<Receive>, onLeave?: () => void): void {
    this.seat = { queue, entry: queue.push(this.tag, this), onLeave };
    if (this.cancellation !== undefined) {
      this.cancellation.onCancel = (error) => {
        this.leave();
        this.fail(error);
      };
    }
  }

  get waiting(): boolean {
    return this.seat?.entry.queued === true;
  }

  /** Takes it out of the queue that it waits in. */
  leave(): void {
    const { queue, entry, onLeave } = this.seat!;
    queue.remove(entry);
    onLeave?.();
  }

  /** Where a message of this length goes. Throws if it cannot, before the message is taken. */
  target(byteLength: number): Span | undefined {
    if (this.into === undefined) return undefined;
    const span = toSpan(this.into, true);
    if (byteLength <= span.byteLength) return span;
    throw new HawserError(
      'HAWSER_TRUNCATED',
      `A message of ${byteLength} bytes does not fit ${span.byteLength}. It is still queued: ` +
        'receive it into more room, or discard its tag.',
    );
  }

  succeed(message: AnyMessage): void {
    this.cancellation?.dispose();
    this.resolve(message);
  }

  fail(error: unknown): void {
    this.cancellation?.dispose();
    this.reject(error);
  }
}
