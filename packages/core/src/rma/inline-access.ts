import type { Sequencer } from '../progress/operation.js';
import type { HostBlock } from '../memory/block.js';
import { type Identity, identityOf, positionOfView } from '../memory/identity.js';
import { applyAtomic, type Atomic, widthOf, type Word } from '../memory/words.js';
import type { Tally } from '../observe/stats.js';
import { acquire, type PeerBoard } from '../progress/board.js';
import { pacer } from '../progress/pacer.js';
import type { Platform } from '../provider/platform.js';
import { SLICE_BYTES } from '../transfer/pipeline.js';
import {
  lengthOf,
  lengthOfBytes,
  readSmall,
  SMALL_BYTES,
  smallBytes,
  wordBytes,
  writeEight,
  writeWord,
} from '../memory/small-copy.js';
import type { Attachment } from './attachment.js';

/**
 * A scheduled transfer starts with a slice this long, so scheduling would block the event loop no
 * less.
 */
export const MAX_INLINE_BYTES = SLICE_BYTES;
/** Once the event loop is overdue for a turn, anything longer than this is scheduled. */
const MAX_OVERDUE_BYTES = 4 << 10;
const MAX_WINDOW_BYTES = 2 ** 30;

/**
 * Small operations on a mapped region, done synchronously. Each gives `undefined` if it cannot
 * finish at once, and the scheduled operation then does the work or reports the error.
 */
export class InlineAccess {
  private readonly scheduler: Sequencer;
  private readonly board: PeerBoard;
  private readonly identity: Identity;
  private readonly platform: Platform | undefined = undefined;
  /** The mapping, until the first small operation views it. A view of 1 GiB costs a full collection. */
  private unopened: HostBlock | undefined = undefined;
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(this.bytes.buffer);
  private narrow: Int32Array = new Int32Array(0);
  private wide: BigInt64Array = new BigInt64Array(0);
  private readonly atomicLimit: number;
  private readonly putLimit: number;
  private readonly getLimit: number;
  private readonly puts: Tally;
  private readonly gets: Tally;
  private readonly atomics: Tally;

  constructor(private readonly attachment: Attachment) {
    const { link, shape, routes } = attachment;
    this.scheduler = attachment.scheduler;
    this.board = link.board;
    this.identity = attachment.identity;
    this.platform = link.services.platform;
    const [put, get] = [routes.smallest('put'), routes.smallest('get')];
    const atomics = [routes.choose('atomic', 'host', 4), routes.choose('atomic', 'host', 8)];
    const mapping = [put.route, get.route, ...atomics].find(
      ({ place }) => place.sort === 'host',
    )?.place;
    if (mapping?.sort === 'host') this.unopened = mapping;
    const writable = shape.access === 'read-write';
    this.putLimit =
      writable && put.route.place === mapping ? Math.min(put.limit, MAX_INLINE_BYTES) : 0;
    this.getLimit = get.route.place === mapping ? Math.min(get.limit, MAX_INLINE_BYTES) : 0;
    this.atomicLimit = writable && atomics.every(({ place }) => place === mapping) ? 8 : 0;
    this.puts = put.route.tally;
    this.gets = get.route.tally;
    this.atomics = atomics[0]!.tally;
  }

  put(source: ArrayBufferView, offset: number): Promise<void> | undefined {
    const plain = source instanceof Uint8Array;
    const word = plain ? 0 : wordBytes(source);
    const length = plain ? lengthOfBytes(source) : word || lengthOf(source);
    if (!this.admits(offset, length, this.putLimit)) return undefined;
    const stored = plain
      ? length === 8 && writeEight(this.view, offset, source)
      : word !== 0 && writeWord(this.view, offset, source, word);
    if (!stored && !this.copyIn(source, offset, length)) return undefined;
    this.board.wakeWatcher();
    this.puts.count(length);
    return pacer.finish(length);
  }

  get(target: ArrayBufferView, offset: number): Promise<void> | undefined {
    const length = lengthOf(target);
    if (!this.admits(offset, length, this.getLimit)) return undefined;
    if (length <= SMALL_BYTES) readSmall(target, this.view, offset, length);
    else if (this.identity.visible && this.overlaps(target, offset, length)) return undefined;
    else if (this.platform) this.platform.copyBytes(target, 0, this.bytes, offset, length);
    else return undefined;
    acquire();
    this.gets.count(length);
    return pacer.finish(length);
  }

  /** The arguments have been checked. */
  atomic(offset: number, atomic: Atomic): Promise<Word> | undefined {
    const width = widthOf(atomic.value);
    if (!this.admits(offset, width, this.atomicLimit)) return undefined;
    const words = width === 8 ? this.wide : this.narrow;
    if (words.length === 0) return undefined;
    const before = applyAtomic(words, offset / width, atomic);
    this.board.wakeWatcher();
    this.atomics.count(width);
    return pacer.finishWith(before, 0);
  }

  /** Separate from `put`, to keep that small enough for V8 to inline. */
  private copyIn(source: ArrayBufferView, offset: number, length: number): boolean {
    // The source may be another mapping of the target. A small one then goes through a scratch buffer.
    const { visible } = this.identity;
    const small = length <= SMALL_BYTES;
    if (visible && !small && this.overlaps(source, offset, length)) return false;
    if (source instanceof Uint8Array && !(visible && small)) this.bytes.set(source, offset);
    else if (small) this.bytes.set(smallBytes(source, length), offset);
    else if (this.platform) this.platform.copyBytes(this.bytes, offset, source, 0, length);
    else return false;
    return true;
  }

  private admits(offset: number, length: number, limit: number): boolean {
    const { attachment } = this;
    return (
      length > 0 &&
      length <= limit &&
      typeof offset === 'number' &&
      offset >>> 0 === offset &&
      this.scheduler.clear &&
      attachment.refusal === undefined &&
      attachment.words[attachment.slot] === attachment.generation &&
      (length <= MAX_OVERDUE_BYTES || !pacer.overdue) &&
      (offset + length <= this.bytes.length || offset + length <= this.open())
    );
  }

  private overlaps(view: ArrayBufferView, offset: number, length: number): boolean {
    const position = positionOfView(view);
    if (identityOf(position) !== this.identity) return false;
    const { shape } = this.attachment;
    return Math.abs(position.start - shape.identityOffset - shape.offset - offset) < length;
  }

  /** Gives the length of the views. */
  private open(): number {
    if (this.unopened === undefined) return this.bytes.length;
    const mapping = this.attachment.routes.windowOn(this.unopened);
    this.unopened = undefined;
    const { byteLength } = this.attachment.shape;
    const length = mapping.whole() ? byteLength : Math.min(byteLength, MAX_WINDOW_BYTES);
    const { buffer, byteOffset } = (this.bytes = mapping.part(0, length));
    this.view = new DataView(buffer, byteOffset, length);
    if (byteOffset % 8 === 0) {
      this.narrow = new Int32Array(buffer, byteOffset, Math.floor(length / 4));
      this.wide = new BigInt64Array(buffer, byteOffset, Math.floor(length / 8));
    }
    return length;
  }
}
