import { HawserError, invalid } from '../errors.js';
import {
  type Cancellation,
  cancellable,
  outlast,
  type WaitOptions,
} from '../progress/cancellation.js';
import type { Access } from '../provider/memory-domain.js';
import type { Services } from '../services.js';
import {
  bytesOf,
  checkRange,
  checkSize,
  show,
  type TransferOptions,
} from '../transfer/arguments.js';
import { copyLocally } from '../transfer/local-copy.js';
import { ListPlace, type NearPlace, type Span, spanOf } from '../transfer/places.js';
import type { Block } from './block.js';
import { memoryName } from './memories.js';
import { RegionViews, type ViewType } from './region-views.js';
import { waitForWord } from './wait-until.js';
import { checkWord, checkWordOffset, type Comparison, type Widened, type Word } from './words.js';

/** A source or target of bytes. A list is taken as its pieces laid end to end. */
export type Data = ArrayBufferView | Region | readonly (ArrayBufferView | Region)[];

/** Whose memory a region is: ours, the caller's (registered or wrapped), or a peer's. */
export type Origin = 'allocated' | 'borrowed' | 'mapped';

/** A range of memory of any kind, which peers can be given keys to. */
export class Region implements AsyncDisposable {
  /** `host`, or a kind with its device, such as `cuda:0`. */
  readonly memory: string;
  /** Its address modulo 8. @internal */
  readonly misalignment: number;
  /** Why `write` is refused, if it is. @internal */
  refusal: HawserError | undefined = undefined;
  /** Runs once it is freed, and holds whatever must live until then. @internal */
  onFreed: (() => void) | undefined = undefined;
  private readonly views: RegionViews | undefined = undefined;
  private readonly children = new Set<Region>();
  private readonly waits = new Set<Cancellation>();
  private freeing: Promise<void> | undefined = undefined;
  /** @internal */
  freed = false;

  /** Takes over one hold on the block. @internal */
  constructor(
    private readonly services: Services,
    /** @internal */ readonly place: Block,
    /** @internal */ readonly offset: number,
    /** Its size. */
    readonly byteLength: number,
    /** @internal */ readonly origin: Origin,
    private readonly parent?: Region,
  ) {
    this.memory = memoryName(place.allocation);
    // Without the addon no address is known, but a buffer always starts aligned.
    const start =
      place.sort === 'host' && place.allocation.address === 0n ? place.part(0, 0).byteOffset : 0;
    this.misalignment = (Number(place.allocation.address & 7n) + start + offset) % 8;
    if (place.sort === 'host') this.views = new RegionViews(place.allocation, offset, byteLength);
    (parent?.children ?? services.regions).add(this);
  }

  /** Where it starts in this process. */
  get address(): bigint {
    const { address } = this.place.allocation;
    if (address !== 0n || this.byteLength === 0) return address + BigInt(this.offset);
    throw new HawserError('HAWSER_UNSUPPORTED', 'Addresses are known only where the addon loads.');
  }

  /** All of a host region. Its length is 0 once the region is freed. */
  get bytes(): Uint8Array {
    return this.freed && this.views ? new Uint8Array(0) : this.hostViews().bytes;
  }

  /** A window on a host region. As in `Type`'s constructor, `offset` is in bytes and `length` in elements. */
  view<View extends ArrayBufferView>(Type: ViewType<View>, offset = 0, length?: number): View {
    return this.hostViews().view(Type, offset, length, this.misalignment);
  }

  /** A part with its own keys and views. Freeing this region frees it too. */
  subregion(offset: number, byteLength: number): Region {
    this.checkLive();
    checkRange(offset, checkSize(byteLength, 'byteLength'), this.byteLength, 'the region');
    this.place.hold();
    return new Region(
      this.services,
      this.place,
      this.offset + offset,
      byteLength,
      this.origin,
      this,
    );
  }

  /** Fills the target from `offset` on. */
  async read(target: Data, offset = 0, options?: TransferOptions): Promise<void> {
    const span = toSpan(target, true);
    await copyLocally(this.services, span, this.window(offset, span.byteLength), options);
  }

  /** Copies the source in at `offset`. */
  async write(source: Data, offset = 0, options?: TransferOptions): Promise<void> {
    const span = toSpan(source, false);
    this.checkWritable();
    await copyLocally(this.services, this.window(offset, span.byteLength), span, options);
    this.services.watches.touch();
  }

  /**
   * Waits until the word at `offset` compares so with `value`, and gives that word. Words are signed,
   * unless `value` only fits unsigned.
   */
  waitUntil<W extends Word>(
    offset: number,
    comparison: Comparison,
    value: W,
    options?: WaitOptions,
  ): Promise<Widened<W>> {
    return cancellable('wait', options, async (wait) => {
      this.checkLive();
      checkWordOffset(offset, checkWord(value), this.byteLength, this.misalignment);
      const { services, place } = this;
      this.waits.add(wait);
      place.hold();
      try {
        const at = this.offset + offset;
        return (await waitForWord(services, place, at, comparison, value, wait)) as Widened<W>;
      } finally {
        this.waits.delete(wait);
        place.release();
      }
    });
  }

  /** Makes a key, which lets any peer that has it attach this region. */
  export(options?: { readonly access?: Access }): string {
    this.checkLive();
    const access: unknown = options?.access;
    const isObject = options === undefined || Object(options) === options;
    if (!isObject || (access !== undefined && access !== 'read' && access !== 'read-write')) {
      throw invalid(`export takes { access: 'read' | 'read-write' }, not ${show(options)}.`);
    }
    if (this.origin === 'mapped') {
      const message = "A mapping of a peer's memory cannot be exported. Pass on the owner's key.";
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    return this.services.exports.issue(this, access ?? 'read-write');
  }

  /** Once this resolves, nothing more lands through the key. It waits for transfers in flight. */
  async revoke(key: string, options?: WaitOptions): Promise<void> {
    await outlast('revoke', options, () => this.services.exports.revoke(this, key));
  }

  /** Revokes every key and gives the memory up. Views of allocated memory get length 0 at once. */
  async free(options?: WaitOptions): Promise<void> {
    await outlast('free', options, () => this.end(false));
  }

  /** Frees it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.free();
  }

  /** @internal */
  checkLive(): void {
    if (!this.freed) return;
    throw new HawserError('HAWSER_CLOSED', 'This region has been freed, or its context closed.');
  }

  /** @internal */
  checkWritable(): void {
    if (this.refusal !== undefined) throw this.refusal;
    this.parent?.checkWritable();
  }

  /** @internal */
  belongsTo(services: Services): boolean {
    return this.services === services;
  }

  /** `unseen` says that nobody here will look at the memory again, so late puts do no harm. @internal */
  end(unseen: boolean): Promise<void> {
    if (this.freeing !== undefined) return this.freeing;
    const { place, parent, services } = this;
    const ours = unseen || (parent === undefined && this.origin !== 'borrowed');
    this.freed = true;
    const freed = new HawserError('HAWSER_CLOSED', 'The region was freed during the wait.');
    for (const wait of this.waits) wait.cancel(freed);
    this.views?.close();
    const pending = [...this.children].map((child) => child.end(ours));
    pending.push(services.exports.revokeAll(this, ours));
    if (parent === undefined && place.sort === 'host') place.abandon();
    if (parent === undefined && !ours) pending.push(place.transfers.idle());
    return (this.freeing = Promise.all(pending).then(() => {
      (parent?.children ?? services.regions).delete(this);
      place.release();
      this.onFreed?.();
      this.onFreed = undefined;
    }));
  }

  private hostViews(): RegionViews {
    this.checkLive();
    if (this.views !== undefined) return this.views;
    const message = `JavaScript cannot see ${this.memory} memory. Use read and write to copy it.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }

  private window(offset: number, byteLength: number): Span {
    this.checkLive();
    checkRange(offset, byteLength, this.byteLength, 'the region');
    return { place: this.place, offset: this.offset + offset, byteLength };
  }
}

function toPiece(data: unknown, written: boolean): Span<NearPlace> {
  if (ArrayBuffer.isView(data)) return spanOf(bytesOf(data));
  if (!(data instanceof Region)) {
    throw invalid(`Expected a typed array, Buffer, DataView or Region, not ${show(data)}.`);
  }
  data.checkLive();
  if (written) data.checkWritable();
  return data;
}

/** Checks a caller's source, or a target if it is `written`. */
export function toSpan(data: unknown, written: boolean): Span {
  if (!Array.isArray(data)) return toPiece(data, written);
  const place = new ListPlace(Array.from(data, (piece) => toPiece(piece, written)));
  return { place, offset: 0, byteLength: place.byteLength };
}
