import type { Duplex } from 'node:stream';
import { types } from 'node:util';
import { bytesOf, checkTag, checkTransferOptions, priorWork } from '../arguments.js';
import { decodeKey } from '../control/credentials.js';
import { HawserError, ignore, invalid, rejecting } from '../errors.js';
import { lengthOf, SMALL_BYTES, smallBytes } from '../memory/small-copy.js';
import { streamOver } from '../messages/stream.js';
import type { MessageHandler } from '../messages/subscription.js';
import { showOnly } from '../observe/appearance.js';
import type { PeerStats } from '../observe/stats.js';
import { isTraced, sizeOf, traced } from '../observe/tracing.js';
import type { Connection } from '../peer/connection.js';
import { explain, type Explanation } from '../peer/explain.js';
import { printable } from '../peer/explain-table.js';
import { statsOf } from '../peer/pending.js';
import { flush } from '../peer/flush.js';
import {
  cancellable,
  type Cancellation,
  checkOptions,
  type WaitOptions,
} from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import { MAX_INLINE_BYTES } from '../rma/inline-access.js';
import type { Wanted } from '../rma/attachment.js';
import { checkName } from '../rma/names.js';
import {
  plainReceiveTag,
  plainSendTag,
  postReceive,
  type ReceiveOptions,
  type SendOptions,
} from './message.js';
import { type Data, Region, toSpan } from './region.js';
import { RemoteRegion } from './remote-region.js';

/** `data` has the message's bytes, unless they went into a region or a list: then it is that. */
export interface Message<Into extends Data | undefined = undefined> {
  /** The sender. */
  readonly peer: Peer;
  /** The tag that it was sent with. */
  readonly tag: number;
  /** The message's own length, which may be less than that of `into`. */
  readonly byteLength: number;
  /** The bytes, or the region or list that they went into. */
  readonly data: Into extends ArrayBufferView | undefined ? Buffer : Into;
}

/** Another context, connected to this one. */
export class Peer implements AsyncDisposable {
  /** The other context's id. No context ever has it again, not even after a restart. */
  readonly id: string;
  /** Resolves when the connection is over: with the error, or with `undefined` if a side closed it. */
  readonly closed: Promise<HawserError | undefined>;
  readonly #connection: Connection;

  /** @internal */
  constructor(
    connection: Connection,
    /** What was given to `connect`. Both sides see it. */
    readonly name: string | undefined,
  ) {
    this.#connection = connection;
    this.id = connection.link.proven.incarnation;
    this.closed = connection.closed.promise;
  }

  /** For tests that make a peer misbehave. @internal */
  static connectionOf(peer: Peer): Connection {
    return peer.#connection;
  }

  /**
   * Opens a region by a key that this peer exported, as text or its bytes, or by the name that it
   * published. With `wait`, it waits until there is such a name.
   */
  attach(
    key: string | Uint8Array | { readonly name: string },
    options?: WaitOptions & { readonly wait?: boolean },
  ): Promise<RemoteRegion> {
    return cancellable('attach', options, async (wait) => {
      if (typeof key === 'object' && 'name' in Object(key))
        return this.#attachNamed(checkName((key as { name: unknown }).name), !!options?.wait, wait);
      const { incarnation, secret } = decodeKey(key);
      const { refusal } = this.#connection.scheduler;
      if (refusal !== undefined) throw refusal;
      if (incarnation !== this.id) {
        const message =
          "This key is another context's, or from before this peer restarted. Ask this peer for one.";
        throw new HawserError('HAWSER_STALE_KEY', message);
      }
      return this.#open({ secret }, wait);
    });
  }

  /**
   * Sends a message of any size and memory kind. When it settles, the source may be reused; for a long
   * message that is only once the peer has received it. The promise may be dropped: `flush` reports
   * a failure. A string goes as UTF-8.
   */
  send(source: Data | string | ArrayBufferLike, options?: SendOptions): Promise<void> {
    if (isTraced()) return this.#traceSend(source, options);
    const { sender, scheduler } = this.#connection;
    const tag = plainSendTag(options);
    if (tag === undefined || !scheduler.clear) return this.#enqueue(source, options);
    if (ArrayBuffer.isView(source)) {
      const length = lengthOf(source);
      if (length > 0) {
        const bytes = asBytes(source, length);
        if (sender.sendNow(bytes, tag)) return pacer.finish(length);
        return sender.sendSoon(bytes, tag) ?? this.#enqueue(source, options);
      }
    } else {
      const region = Region.localOf(source);
      if (region && sender.sendRegionNow(region, tag)) return pacer.finish(region.byteLength);
    }
    return this.#enqueue(source, options);
  }

  /** Takes the oldest message that matches, or waits for one. */
  receive<Into extends Data | undefined = undefined>(
    options?: ReceiveOptions<Into>,
  ): Promise<Message<Into>> {
    if (isTraced()) return this.#traceReceive(options);
    const { inbox } = this.#connection;
    const tag = plainReceiveTag(options);
    const now = tag === undefined ? undefined : inbox.receiveNow(tag);
    return (now ?? postReceive(inbox, options)) as Promise<Message<Into>>;
  }

  /**
   * Calls the handler for each message with this tag, those that are queued included, ahead of any
   * `receive`. It may use `data` until it returns, or until a promise that it returns has settled.
   * Gives the function that unsubscribes.
   */
  onMessage(tag: number, handler: (message: Message) => unknown): () => void {
    if (typeof handler !== 'function') throw invalid('onMessage takes a tag and a function.');
    const { inbox, channels } = this.#connection;
    const unsubscribe = inbox.matcher.subscribe(checkTag(tag), handler as MessageHandler);
    channels.main.expectPackets();
    return unsubscribe;
  }

  /** Drops the messages with this tag that are now queued, and says how many there were. */
  discard(tag: number): number {
    return this.#connection.inbox.matcher.discard(checkTag(tag));
  }

  /** A byte stream in both directions, on one tag. The peer calls this too, with the same tag. */
  stream(options?: { readonly tag?: number }): Duplex {
    checkOptions(options);
    return streamOver(this.#connection.sender, this.#connection.inbox, checkTag(options?.tag ?? 0));
  }

  /** Orders earlier puts and plain stores ahead of whatever follows to this peer. */
  fence(): void {
    this.#connection.scheduler.fence();
  }

  /**
   * Resolves when earlier puts are visible at the peer, and earlier messages have been announced to
   * it. Rejects if the peer is gone, or if one of them has failed since the last flush.
   */
  flush(options?: WaitOptions): Promise<void> {
    if (isTraced()) return this.#traceFlush(options);
    return flush(this.#connection, options);
  }

  /** Counts of what has been done with this peer, and of what is in flight now. */
  stats(): PeerStats {
    return statsOf(this.#connection);
  }

  /** Which transport and protocol each operation takes, and why no other does. It prints as a table. */
  explain(): Explanation {
    return printable(explain(this.#connection.channels, this.#connection.attachments.all()));
  }

  /**
   * Waits until what was sent has arrived, and disconnects. Messages that nobody here has received are
   * dropped. On a timeout or an abort it disconnects at once.
   */
  async close(options?: WaitOptions): Promise<void> {
    checkOptions(options);
    const closing = this.#connection.close();
    try {
      await cancellable('close', options, (wait) => wait.race(closing));
    } catch (error) {
      this.#connection.fail(error as HawserError);
      throw error;
    }
  }

  /** Closes it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #traceSend(
    source: Data | string | ArrayBufferLike,
    options: SendOptions | undefined,
  ): Promise<void> {
    const about = { peer: this, byteLength: sizeOf(source), tag: options?.tag ?? 0 };
    return traced({ operation: 'send', ...about }, () => this.send(source, options));
  }

  #traceReceive<Into extends Data | undefined>(
    options: ReceiveOptions<Into> | undefined,
  ): Promise<Message<Into>> {
    return traced({ operation: 'receive', peer: this }, () => this.receive(options));
  }

  #traceFlush(options: WaitOptions | undefined): Promise<void> {
    return traced({ operation: 'flush', peer: this }, () => this.flush(options));
  }

  #attachNamed(name: string, watch: boolean, wait: Cancellation): Promise<RemoteRegion> {
    const { scheduler, link, attachments } = this.#connection;
    if (scheduler.refusal !== undefined) throw scheduler.refusal;
    if (!link.has('names')) {
      const message = "This peer's Hawser has no named regions. Upgrade it, or ask it for a key.";
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    const open = (): Promise<RemoteRegion> => this.#open({ name, watch }, wait);
    return watch ? attachments.names.retry(name, wait, open) : open();
  }

  async #open(wanted: Wanted, wait: Cancellation): Promise<RemoteRegion> {
    const attachment = this.#connection.attachments.create();
    try {
      await wait.race(attachment.open(wanted));
      attachment.check();
      attachment.routes.checkRulesUpTo(MAX_INLINE_BYTES);
      return new RemoteRegion(this.#connection, attachment);
    } catch (error) {
      attachment.detach().catch(ignore);
      throw error instanceof HawserError ? this.#connection.link.label.about(error) : error;
    }
  }

  #enqueue(data: unknown, options: SendOptions | undefined): Promise<void> {
    return rejecting(() => {
      let bytes = data;
      if (typeof data === 'string') bytes = Buffer.from(data);
      else if (types.isAnyArrayBuffer(data)) bytes = new Uint8Array(data);
      const source = toSpan(bytes, false);
      checkTransferOptions(options);
      const { tag = 0, synchronous = false } = options ?? {};
      const message = { source, tag: checkTag(tag), synchronous, after: priorWork(options) };
      const { scheduler, sender } = this.#connection;
      return scheduler.submit(sender.sending(message, options));
    });
  }
}

showOnly(Peer.prototype, 'Peer', ['id', 'name']);

function asBytes(view: ArrayBufferView, length: number): Uint8Array {
  if (view instanceof Uint8Array) return view;
  return length <= SMALL_BYTES ? smallBytes(view, length) : bytesOf(view);
}
