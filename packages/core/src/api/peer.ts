import type { Duplex } from 'node:stream';
import { HawserError, ignore, invalid, rejecting } from '../errors.js';
import { type Data, Region, toSpan } from './region.js';
import { Attachment } from '../rma/attachment.js';
import { RemoteRegion } from './remote-region.js';
import { cancellable, checkOptions, type WaitOptions } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import type { Message, ReceiveOptions } from '../messages/receive.js';
import { streamOver } from '../messages/stream.js';
import { explain, type Explanation } from '../peer/explain.js';
import {
  bytesOf,
  checkTag,
  checkTransferOptions,
  priorWork,
  type TransferOptions,
} from '../arguments.js';
import { lengthOf, SMALL_BYTES, smallBytes } from '../memory/small-copy.js';
import { decodeKey } from '../control/credentials.js';
import type { Connection } from '../peer/connection.js';
import { flush } from '../peer/flush.js';

/** What `Peer.send` takes. */
export interface SendOptions extends TransferOptions {
  /** From 0, the default, to 4294967295. */
  readonly tag?: number;
  /** Resolve only once the peer has matched the message. */
  readonly synchronous?: boolean;
}

/** The tag, if the options ask for nothing else. */
function plainTag(options: SendOptions | null | undefined): number | undefined {
  if (options === undefined) return 0;
  if (typeof options !== 'object' || options === null) return undefined;
  const { tag = 0, synchronous, signal, timeout } = options;
  const plain =
    !synchronous &&
    signal === undefined &&
    timeout === undefined &&
    priorWork(options) === undefined;
  return plain && typeof tag === 'number' && tag >>> 0 === tag ? tag : undefined;
}

/** Another context, connected to this one. */
export class Peer implements AsyncDisposable {
  /** Names the other context. It is never used again, not even after a restart. */
  readonly id: string;
  /** Resolves when the connection is over: with the error, or with `undefined` if a side closed it. */
  readonly closed: Promise<HawserError | undefined>;

  /** @internal */
  constructor(
    private readonly connection: Connection,
    /** What was given to `connect`. Both sides see it. */
    readonly name: string | undefined,
  ) {
    this.id = connection.proven.incarnation;
    this.closed = connection.closed.promise;
  }

  /** Opens a region by a key that this peer exported. */
  attach(key: string, options?: WaitOptions): Promise<RemoteRegion> {
    return cancellable('attach', options, async (wait) => {
      const { incarnation, secret } = decodeKey(key);
      const { refusal } = this.connection.scheduler;
      if (refusal !== undefined) throw refusal;
      if (incarnation !== this.id) {
        const message =
          "This key is another context's, or from before this peer restarted. Ask this peer for one.";
        throw new HawserError('HAWSER_STALE_KEY', message);
      }
      const attachment = new Attachment(this.connection);
      try {
        await wait.race(attachment.open(secret));
        attachment.check();
        return new RemoteRegion(attachment);
      } catch (error) {
        attachment.detach().catch(ignore);
        throw error;
      }
    });
  }

  /**
   * Sends a message of any size and memory kind. When it settles, the source may be reused; for a long
   * message that is only once the peer has received it. The promise may be dropped: `flush` reports
   * a failure.
   */
  send(source: Data, options?: SendOptions): Promise<void> {
    const { outbox, scheduler } = this.connection;
    const tag = plainTag(options);
    if (tag === undefined || !scheduler.clear) return this.enqueue(source, options);
    if (ArrayBuffer.isView(source)) {
      const length = lengthOf(source);
      if (length > 0) {
        const bytes = asBytes(source, length);
        if (outbox.sendNow(bytes, tag)) return pacer.finish(length);
        return outbox.sendSoon(bytes, tag) ?? this.enqueue(source, options);
      }
    } else if (source instanceof Region && outbox.sendRegionNow(Region.localOf(source)!, tag)) {
      return pacer.finish(source.byteLength);
    }
    return this.enqueue(source, options);
  }

  /** Takes the oldest message that matches, or waits for one. */
  receive<Into extends Data | undefined = undefined>(
    options?: ReceiveOptions<Into>,
  ): Promise<Message<Into>> {
    return this.connection.inbox.receive(options) as Promise<Message<Into>>;
  }

  /**
   * Calls the handler for each message with this tag, those that are queued included, ahead of any
   * `receive`. It may use `data` only until it returns. Gives the function that unsubscribes.
   */
  onMessage(tag: number, handler: (message: Message) => void): () => void {
    if (typeof handler !== 'function') throw invalid('onMessage takes a tag and a function.');
    return this.connection.inbox.subscribe(checkTag(tag), handler);
  }

  /** Drops the messages with this tag that are now queued, and says how many there were. */
  discard(tag: number): number {
    return this.connection.inbox.discard(checkTag(tag));
  }

  /** A byte stream in both directions, on one tag. The peer calls this too, with the same tag. */
  stream(options?: { readonly tag?: number }): Duplex {
    checkOptions(options);
    return streamOver(this.connection, checkTag(options?.tag ?? 0));
  }

  /** Orders earlier puts and plain stores ahead of whatever follows to this peer. */
  fence(): void {
    this.connection.scheduler.fence();
  }

  /**
   * Resolves when earlier puts are visible at the peer, and earlier messages have been announced to
   * it. Rejects if the peer is gone, or if one of them has failed since the last flush.
   */
  flush(options?: WaitOptions): Promise<void> {
    return flush(this.connection, options);
  }

  /** Which transport and protocol each operation takes, and why no other does. */
  explain(): Explanation {
    return explain(this.connection);
  }

  /**
   * Waits until what was sent has arrived, and disconnects. Messages that nobody here has received are
   * dropped. On a timeout or an abort it disconnects at once.
   */
  async close(options?: WaitOptions): Promise<void> {
    checkOptions(options);
    const closing = this.connection.close();
    try {
      await cancellable('close', options, (wait) => wait.race(closing));
    } catch (error) {
      this.connection.fail(error as HawserError);
      throw error;
    }
  }

  /** Closes it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private enqueue(data: Data, options: SendOptions | undefined): Promise<void> {
    return rejecting(() => {
      const source = toSpan(data, false);
      checkTransferOptions(options);
      const { tag = 0, synchronous = false } = options ?? {};
      const message = { source, tag: checkTag(tag), synchronous, after: priorWork(options) };
      return this.connection.scheduler.submit(this.connection.sending(message, options));
    });
  }
}

function asBytes(view: ArrayBufferView, length: number): Uint8Array {
  if (view instanceof Uint8Array) return view;
  return length <= SMALL_BYTES ? smallBytes(view, length) : bytesOf(view);
}
