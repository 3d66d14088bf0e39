import { invalid, rejecting } from '../errors.js';
import { type Data, Region, toSpan } from './region.js';
import {
  type Atomic,
  checkWord,
  checkWordOffset,
  type Widened,
  type Word,
} from '../memory/words.js';
import { cancellable, checkOptions, type WaitOptions } from '../progress/cancellation.js';
import {
  bytesOf,
  checkRange,
  checkSize,
  checkTag,
  checkTransferOptions,
  priorWork,
  show,
  type TransferOptions,
} from '../arguments.js';
import { readOnly } from '../channel/exposure.js';
import { NO_BYTES } from '../channel/packets.js';
import type { Sender } from '../messages/sender.js';
import { showOnly } from '../observe/appearance.js';
import { isTraced, sizeOf, type Trace, traced } from '../observe/tracing.js';
import type { Connection } from '../peer/connection.js';
import {
  type Layout,
  type Pages,
  pagesLayout,
  type Ranges,
  rangesLayout,
  wholeLayout,
} from '../transfer/layouts.js';
import type { Attachment } from '../rma/attachment.js';
import { DeviceBatcher } from '../rma/device-batcher.js';
import { PageBatcher } from '../rma/page-batcher.js';
import { atomic, transfer, type Transfer } from '../rma/operations.js';
import { InlineAccess, MAX_INLINE_BYTES } from '../rma/inline-access.js';
import { type Batcher, type Inline, RemoteWindow } from '../rma/remote-window.js';

const REGION = 'the remote region';

/** A message that is delivered only if, and after, an operation's bytes are visible. */
export interface Notify {
  /** As for `Peer.send`. */
  readonly tag?: number;
  /** Copied when the call is made. */
  readonly data?: ArrayBufferView;
}

/** What a put or a get takes. */
export interface RemoteOptions extends TransferOptions {
  /** Tells the region's owner when the operation is done. */
  readonly notify?: Notify;
}

/** Gives `undefined` unless it is a call on a region, with no options, that the batcher takes. */
function inBatch(
  batcher: PageBatcher | undefined,
  data: Data,
  pages: Pages & RemoteOptions,
  options: unknown,
): Promise<void> | undefined {
  const local = Region.localOf(data);
  if (local === undefined || options !== undefined || Object(pages) !== pages) return undefined;
  const { signal, timeout, stream, event, notify } = pages;
  const plain =
    signal === undefined &&
    timeout === undefined &&
    stream === undefined &&
    event === undefined &&
    notify === undefined;
  return plain ? batcher?.add(local, pages) : undefined;
}

/**
 * A peer's region, reached without the peer's help where the transport allows.
 *
 * When an operation settles, its buffers and index arrays may be reused. Operations are unordered
 * among themselves: see `Peer.fence` and `Peer.flush`. Atomics give the word as it was, signed.
 */
export class RemoteRegion implements AsyncDisposable {
  /** Its size. */
  readonly byteLength: number;
  /** As its owner names it, such as `host` or `cuda:0`. */
  readonly memory: string;
  /** Resolves when the owner revokes the key, frees the region or goes away. */
  readonly revoked: Promise<void>;
  readonly #connection: Connection;
  readonly #attachment: Attachment;
  readonly #inline: Inline | undefined = undefined;
  readonly #puts: Batcher;
  readonly #gets: Batcher;
  /** Set for a subregion. */
  readonly #window: RemoteWindow | undefined = undefined;
  /** A subregion has none, so each of its calls is scheduled by itself. */
  readonly #pagePuts: PageBatcher | undefined = undefined;
  readonly #pageGets: PageBatcher | undefined = undefined;

  /** @internal */
  constructor(
    connection: Connection,
    attachment: Attachment,
    part?: { readonly of: RemoteRegion; readonly window: RemoteWindow },
  ) {
    this.#connection = connection;
    this.#attachment = attachment;
    const { byteLength, memory } = attachment.shape;
    this.byteLength = part?.window.byteLength ?? byteLength;
    this.memory = memory;
    if (part !== undefined) {
      this.#window = part.window;
      this.#inline = part.of.#inline && part.window.narrowInline(part.of.#inline);
      this.#puts = part.window.narrowBatcher(part.of.#puts);
      this.#gets = part.window.narrowBatcher(part.of.#gets);
      this.revoked = part.of.revoked;
      return;
    }
    if (attachment.shape.kind === 'host') this.#inline = new InlineAccess(attachment);
    this.#puts = new DeviceBatcher(attachment, 'put');
    this.#gets = new DeviceBatcher(attachment, 'get');
    this.#pagePuts = new PageBatcher(attachment, 'put');
    this.#pageGets = new PageBatcher(attachment, 'get');
    this.revoked = new Promise((resolve) => {
      void attachment.ended.promise.then((byOwner) => {
        if (byOwner) resolve();
      });
    });
  }

  /** The transport that would move the whole region. `Peer.explain` gives every route. */
  get transport(): string {
    const { kind, access } = this.#attachment.shape;
    return this.#attachment.routes.choose(access === 'read' ? 'get' : 'put', kind, this.byteLength)
      .transport;
  }

  /** A window with the same calls, whose offsets and pages count from its own start. */
  subregion(offset: number, byteLength: number): RemoteRegion {
    checkRange(offset, checkSize(byteLength, 'byteLength'), this.byteLength, REGION);
    this.#window?.check();
    if (this.#attachment.refusal !== undefined) throw this.#attachment.refusal;
    const window = new RemoteWindow(this.#window, offset, byteLength);
    return new RemoteRegion(this.#connection, this.#attachment, { of: this, window });
  }

  /** Writes the source at `offset`. The promise may be dropped: `Peer.flush` reports a failure. */
  put(source: Data, offset = 0, options?: RemoteOptions): Promise<void> {
    if (isTraced()) return this.#traceWhole('put', source, offset, options);
    const quick =
      options === undefined
        ? (putInline(this.#inline, source, offset) ?? batch(this.#puts, source, offset))
        : undefined;
    return quick ?? this.#whole('put', source, offset, options);
  }

  /**
   * Does a `put` only if it can finish synchronously, as a short one into shared memory can, and
   * says whether it did. It never throws. After false nothing was written, and `put` does the work
   * or reports what is wrong.
   */
  tryPut(source: Data, offset = 0): boolean {
    return putInline(this.#inline, source, offset) !== undefined;
  }

  /** Fills the target from `offset` on. */
  get(target: Data, offset = 0, options?: RemoteOptions): Promise<void> {
    if (isTraced()) return this.#traceWhole('get', target, offset, options);
    const quick =
      options === undefined
        ? (getInline(this.#inline, target, offset) ?? batch(this.#gets, target, offset))
        : undefined;
    return quick ?? this.#whole('get', target, offset, options);
  }

  /** Writes the source's page `from[i]` to this region's page `to[i]`. */
  putPages(source: Data, pages: Pages & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return (
      inBatch(this.#pagePuts, source, pages, options) ??
      this.#pieces('put', source, pages, pagesLayout, options)
    );
  }

  /** Reads this region's page `from[i]` into the target's page `to[i]`. */
  getPages(target: Data, pages: Pages & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return (
      inBatch(this.#pageGets, target, pages, options) ??
      this.#pieces('get', target, pages, pagesLayout, options)
    );
  }

  /** Like `putPages`, for pieces of any size at any offset. */
  putRanges(source: Data, ranges: Ranges & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.#pieces('put', source, ranges, rangesLayout, options);
  }

  /** Like `getPages`, for pieces of any size at any offset. */
  getRanges(target: Data, ranges: Ranges & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.#pieces('get', target, ranges, rangesLayout, options);
  }

  /** Adds to the word at `offset`, wrapping around, and gives it as it was. */
  fetchAdd<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'add', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise and. */
  fetchAnd<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'and', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise or. */
  fetchOr<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'or', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise exclusive or. */
  fetchXor<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'xor', value, expected: value }, options);
  }

  /** Replaces the word at `offset`, and gives it as it was. */
  swap<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'exchange', value, expected: value }, options);
  }

  /** Stores `value` only if the word equals `expected`. */
  compareSwap<W extends Word>(
    offset: number,
    expected: W,
    value: Widened<W>,
    options?: WaitOptions,
  ): Promise<Widened<W>> {
    return this.#atomic(offset, { name: 'compareExchange', value, expected }, options);
  }

  /**
   * A region on the same memory, never a copy. It stays readable until it is freed, whatever becomes
   * of its owner. Under a read-only or revoked key, its stores stay private.
   */
  map(options?: WaitOptions): Promise<Region> {
    return cancellable('map', options, () => {
      this.#window?.check();
      const mapping = this.#attachment.map(this.#window?.start ?? 0, this.byteLength);
      return Promise.resolve(new Region(this.#connection.host, mapping));
    });
  }

  /** Lets go of the region, once operations that were started have finished. Its subregions go with it. */
  detach(options?: WaitOptions): Promise<void> {
    return cancellable('detach', options, (wait) =>
      wait.race((this.#window ?? this.#attachment).detach()),
    );
  }

  /** Detaches it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.detach();
  }

  #trace(operation: Trace['operation'], byteLength?: number): Trace {
    return { operation, peer: this.#connection.peer, byteLength };
  }

  #traceWhole(
    name: 'put' | 'get',
    data: Data,
    offset: number,
    options: RemoteOptions | undefined,
  ): Promise<void> {
    return traced(this.#trace(name, sizeOf(data)), () => this[name](data, offset, options));
  }

  /** Throws a caller's own mistakes. Any other failure is the promise's. */
  #transfer(
    name: 'put' | 'get',
    data: Data,
    describe: (targetSize: number, sourceSize: number) => Layout,
    options: RemoteOptions | undefined,
  ): Promise<void> {
    const { byteLength } = this;
    const local = toSpan(data, name === 'get');
    const layout =
      name === 'put'
        ? describe(byteLength, local.byteLength)
        : describe(local.byteLength, byteLength);
    if (name === 'put' && this.#attachment.shape.access === 'read') throw readOnly();
    checkTransferOptions(options);
    const notify = toNotifier(this.#connection.sender, options?.notify);
    const window = this.#window;
    window?.check();
    const moved = transfer(
      this.#attachment,
      {
        name,
        local,
        layout: window?.shift(name, layout) ?? layout,
        after: priorWork(options),
        notify,
      },
      options,
    );
    return window?.follow(moved) ?? moved;
  }

  #whole(
    name: 'put' | 'get',
    data: Data,
    offset: number,
    options: RemoteOptions | undefined,
  ): Promise<void> {
    return rejecting(() => {
      const describe = (targetSize: number, sourceSize: number): Layout =>
        name === 'put'
          ? wholeLayout(checkRange(offset, sourceSize, targetSize, REGION), 0, sourceSize)
          : wholeLayout(0, checkRange(offset, targetSize, sourceSize, REGION), targetSize);
      return this.#transfer(name, data, describe, options);
    });
  }

  #pieces(
    name: 'put' | 'get',
    data: Data,
    layout: RemoteOptions,
    read: typeof pagesLayout,
    options: RemoteOptions | undefined,
  ): Promise<void> {
    if (isTraced()) {
      const trace = this.#trace(name);
      const measuring: typeof read = (...given) => {
        const found = read(...given);
        trace.byteLength = found.byteLength;
        return found;
      };
      return traced(trace, () => this.#pieces(name, data, layout, measuring, options));
    }
    return rejecting(() => {
      checkOptions(options);
      const { platform } = this.#attachment.link.services;
      const describe = (target: number, source: number): Layout =>
        read(layout, target, source, platform);
      return this.#transfer(name, data, describe, { ...layout, ...options });
    });
  }

  #atomic<W extends Word>(
    offset: number,
    change: Atomic,
    options: WaitOptions | undefined,
  ): Promise<W> {
    if (isTraced()) {
      const trace = this.#trace('atomic', typeof change.value === 'bigint' ? 8 : 4);
      return traced(trace, () => this.#atomic<W>(offset, change, options));
    }
    return rejecting(() => {
      const { value, expected } = change;
      if (typeof checkWord(value) !== typeof checkWord(expected)) {
        throw invalid('expected and value must both be numbers, or both bigints.');
      }
      const window = this.#window;
      const start = window?.start ?? 0;
      window?.check();
      const misalignment = this.#attachment.shape.misalignment + start;
      const at = start + checkWordOffset(offset, value, this.byteLength, misalignment);
      if (this.#attachment.shape.access === 'read') throw readOnly();
      const quick = options === undefined ? this.#inline?.atomic(offset, change) : undefined;
      const changed = (quick ?? atomic(this.#attachment, at, change, options)) as Promise<W>;
      return window?.follow(changed) ?? changed;
    });
  }
}

showOnly(RemoteRegion.prototype, 'RemoteRegion', ['byteLength', 'memory']);

function putInline(
  inline: Inline | undefined,
  source: Data,
  offset: number,
): Promise<void> | undefined {
  if (ArrayBuffer.isView(source)) return inline?.put(source, offset);
  return isSmallHostRegion(source) ? inline?.put(source.bytes, offset) : undefined;
}

function getInline(
  inline: Inline | undefined,
  target: Data,
  offset: number,
): Promise<void> | undefined {
  if (ArrayBuffer.isView(target)) return inline?.get(target, offset);
  return isSmallHostRegion(target) ? inline?.get(target.bytes, offset) : undefined;
}

function isSmallHostRegion(data: Data): data is Region {
  return data instanceof Region && data.memory === 'host' && data.byteLength <= MAX_INLINE_BYTES;
}

function batch(batcher: Batcher, data: Data, offset: number): Promise<void> | undefined {
  const region = Region.localOf(data);
  return region && batcher.add(region, offset);
}

function toNotifier(sender: Sender, notify: unknown): Transfer['notify'] {
  if (notify === undefined) return undefined;
  const { tag = 0, data = NO_BYTES } = { ...(notify as Notify) };
  if (
    typeof notify !== 'object' ||
    notify === null ||
    ArrayBuffer.isView(notify) ||
    !ArrayBuffer.isView(data)
  ) {
    throw invalid(`notify must be { tag, data }, with data a typed array, not ${show(notify)}.`);
  }
  const bytes = bytesOf(data).slice();
  checkTag(tag);
  return (operation) => sender.notify(operation, bytes, tag);
}
