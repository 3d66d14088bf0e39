import { invalid, rejecting } from '../errors.js';
import { type Data, Region } from './region.js';
import {
  type Atomic,
  checkWord,
  checkWordOffset,
  type Widened,
  type Word,
} from '../memory/words.js';
import { cancellable, checkOptions, type WaitOptions } from '../progress/cancellation.js';
import { checkRange } from '../arguments.js';
import {
  type Layout,
  type Pages,
  pagesLayout,
  type Ranges,
  rangesLayout,
  wholeLayout,
} from '../transfer/layouts.js';
import type { Attachment } from '../rma/attachment.js';
import { Bundler } from '../rma/device-batcher.js';
import { atomic, type RemoteOptions, transfer } from '../rma/operations.js';
import { Shortcut } from '../rma/inline-access.js';

const REGION = 'the remote region';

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
  private readonly shortcut: Shortcut | undefined = undefined;
  private readonly puts: Bundler;
  private readonly gets: Bundler;

  /** @internal */
  constructor(private readonly attachment: Attachment) {
    const { byteLength, memory } = attachment.shape;
    this.byteLength = byteLength;
    this.memory = memory;
    if (attachment.shape.kind === 'host') this.shortcut = new Shortcut(attachment);
    this.puts = new Bundler(attachment, 'put');
    this.gets = new Bundler(attachment, 'get');
    this.revoked = new Promise((resolve) => {
      void attachment.ended.promise.then((byOwner) => {
        if (byOwner) resolve();
      });
    });
  }

  /** The transport that would move all of it. `Peer.explain` has the whole picture. */
  get transport(): string {
    const { byteLength, kind, access } = this.attachment.shape;
    return this.attachment.way(access === 'read' ? 'get' : 'put', kind, byteLength).transport;
  }

  /** Writes the source at `offset`. The promise may be dropped: `Peer.flush` reports a failure. */
  put(source: Data, offset = 0, options?: RemoteOptions): Promise<void> {
    return (
      (options === undefined
        ? (this.shortcut?.put(source, offset) ?? this.puts.add(source, offset))
        : undefined) ?? this.whole('put', source, offset, options)
    );
  }

  /**
   * Does a `put` only if it can be over within this call, as a short one into shared memory can, and
   * says whether it did. It never throws: after false nothing was written, and `put` does the work or
   * tells what is wrong.
   */
  tryPut(source: Data, offset = 0): boolean {
    return this.shortcut?.put(source, offset) !== undefined;
  }

  /** Fills the target from `offset` on. */
  get(target: Data, offset = 0, options?: RemoteOptions): Promise<void> {
    return (
      (options === undefined
        ? (this.shortcut?.get(target, offset) ?? this.gets.add(target, offset))
        : undefined) ?? this.whole('get', target, offset, options)
    );
  }

  /** Writes the source's page `from[i]` to this region's page `to[i]`. */
  putPages(source: Data, pages: Pages & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.pieces('put', source, pages, pagesLayout, options);
  }

  /** Reads this region's page `from[i]` into the target's page `to[i]`. */
  getPages(target: Data, pages: Pages & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.pieces('get', target, pages, pagesLayout, options);
  }

  /** Like `putPages`, for pieces of any size at any offset. */
  putRanges(source: Data, ranges: Ranges & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.pieces('put', source, ranges, rangesLayout, options);
  }

  /** Like `getPages`, for pieces of any size at any offset. */
  getRanges(target: Data, ranges: Ranges & RemoteOptions, options?: RemoteOptions): Promise<void> {
    return this.pieces('get', target, ranges, rangesLayout, options);
  }

  /** Adds to the word at `offset`, wrapping around, and gives it as it was. */
  fetchAdd<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'add', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise and. */
  fetchAnd<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'and', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise or. */
  fetchOr<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'or', value, expected: value }, options);
  }

  /** Like `fetchAdd`, with a bitwise exclusive or. */
  fetchXor<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'xor', value, expected: value }, options);
  }

  /** Replaces the word at `offset`, and gives it as it was. */
  swap<W extends Word>(offset: number, value: W, options?: WaitOptions): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'exchange', value, expected: value }, options);
  }

  /** Stores `value` only if the word equals `expected`. */
  compareSwap<W extends Word>(
    offset: number,
    expected: W,
    value: Widened<W>,
    options?: WaitOptions,
  ): Promise<Widened<W>> {
    return this.atomic(offset, { name: 'compareExchange', value, expected }, options);
  }

  /**
   * A region on the same memory, never a copy. It stays readable until it is freed, whatever becomes
   * of its owner. Under a read-only or revoked key, its stores stay private.
   */
  map(options?: WaitOptions): Promise<Region> {
    return cancellable('map', options, () => {
      const { services } = this.attachment.connection;
      return Promise.resolve(
        new Region({ services, exports: services.exports }, this.attachment.map()),
      );
    });
  }

  /** Lets go of the region, once operations that were started have finished. */
  detach(options?: WaitOptions): Promise<void> {
    return cancellable('detach', options, (wait) => wait.race(this.attachment.detach()));
  }

  /** Detaches it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.detach();
  }

  private whole(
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
      return transfer(this.attachment, name, data, describe, options);
    });
  }

  private pieces(
    name: 'put' | 'get',
    data: Data,
    layout: RemoteOptions,
    read: typeof pagesLayout,
    options: RemoteOptions | undefined,
  ): Promise<void> {
    return rejecting(() => {
      checkOptions(options);
      const { platform } = this.attachment.connection.services;
      const describe = (target: number, source: number): Layout =>
        read(layout, target, source, platform);
      return transfer(this.attachment, name, data, describe, { ...layout, ...options });
    });
  }

  private atomic<W extends Word>(
    offset: number,
    change: Atomic,
    options: WaitOptions | undefined,
  ): Promise<W> {
    return rejecting(() => {
      const { value, expected } = change;
      if (typeof checkWord(value) !== typeof checkWord(expected)) {
        throw invalid('expected and value must both be numbers, or both bigints.');
      }
      checkWordOffset(offset, value, this.byteLength, this.attachment.shape.misalignment);
      const quick = options === undefined ? this.shortcut?.atomic(offset, change) : undefined;
      return (quick ?? atomic(this.attachment, offset, change, options)) as Promise<W>;
    });
  }
}
