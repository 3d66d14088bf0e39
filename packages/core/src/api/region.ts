import { bytesOf, show, type TransferOptions } from '../arguments.js';
import { HawserError, invalid } from '../errors.js';
import type { LocalRegion } from '../memory/local-region.js';
import { ListPlace, type NearPlace, type Span, spanOf } from '../memory/places.js';
import type { RegionViews, ViewType } from '../memory/region-views.js';
import {
  checkWord,
  checkWordOffset,
  type Comparison,
  type Widened,
  type Word,
} from '../memory/words.js';
import { showOnly } from '../observe/appearance.js';
import {
  cancellable,
  type Cancellation,
  outlast,
  type WaitOptions,
} from '../progress/cancellation.js';
import type { Access } from '../provider/memory-domain.js';
import type { Exports } from '../rma/exports.js';
import type { Services } from '../services.js';
import { copyLocally } from '../transfer/local-copy.js';
import { fill, pour } from '../transfer/node-streams.js';
import { waitForWord } from '../transfer/wait-until.js';

/** A source or target of bytes. A list is taken as its pieces laid end to end. */
export type Data = ArrayBufferView | Region | readonly (ArrayBufferView | Region)[];

/** `Uint8Array<ArrayBuffer>`, which web APIs ask for, in a form that TypeScript before 5.7 reads too. */
type Bytes = ReturnType<Uint8Array['slice']>;

/** What a region needs of its context. @internal */
export interface RegionContext {
  readonly services: Services;
  readonly exports: Exports;
}

/** A range of memory of any kind, which peers can be given keys to. */
export class Region implements AsyncDisposable {
  /** Its size. */
  readonly byteLength: number;
  /** `host`, or a kind with its device, such as `cuda:0`. */
  readonly memory: string;
  readonly #context: RegionContext;
  readonly #local: LocalRegion;

  /** @internal */
  constructor(context: RegionContext, local: LocalRegion) {
    this.#context = context;
    this.#local = local;
    this.byteLength = local.byteLength;
    this.memory = local.memory;
  }

  /** What is behind a value, if that is a region. @internal */
  static localOf(value: unknown): LocalRegion | undefined {
    return typeof value === 'object' && value !== null && #local in value
      ? value.#local
      : undefined;
  }

  /** Where it starts in this process. */
  get address(): bigint {
    const { address } = this.#local.place.allocation;
    if (address !== 0n || this.byteLength === 0) return address + BigInt(this.#local.offset);
    throw new HawserError('HAWSER_UNSUPPORTED', 'Addresses are known only where the addon loads.');
  }

  /** All of a host region. Its length is 0 once the region is freed. */
  get bytes(): Bytes {
    const { freed, views } = this.#local;
    return freed && views ? new Uint8Array(0) : (this.#hostViews().bytes as Bytes);
  }

  /** A window on a host region. As in `Type`'s constructor, `offset` is in bytes and `length` in elements. */
  view<View extends ArrayBufferView>(Type: ViewType<View>, offset = 0, length?: number): View {
    return this.#hostViews().view(Type, offset, length, this.#local.misalignment);
  }

  /** A part with its own keys and views. Freeing this region frees it too. */
  subregion(offset: number, byteLength: number): Region {
    return new Region(this.#context, this.#local.subregion(offset, byteLength));
  }

  /** Fills the target from `offset` on. */
  async read(target: Data, offset = 0, options?: TransferOptions): Promise<void> {
    const span = toSpan(target, true);
    const source = this.#local.window(offset, span.byteLength);
    await copyLocally(this.#context.services, span, source, options);
  }

  /** Copies the source in at `offset`. */
  async write(source: Data, offset = 0, options?: TransferOptions): Promise<void> {
    const { services } = this.#context;
    const span = toSpan(source, false);
    this.#local.checkWritable();
    await copyLocally(services, this.#local.window(offset, span.byteLength), span, options);
    services.watches.touch();
  }

  /**
   * Fills it from its start with all of a Node or web stream, or an async iterable of bytes, and gives
   * their number. More than fits is HAWSER_TRUNCATED.
   */
  readFrom(
    source: AsyncIterable<ArrayBufferView> | { getReader(): unknown },
    options?: WaitOptions,
  ): Promise<number> {
    return this.#streaming('read', options, async (wait) => {
      const { services } = this.#context;
      this.#local.checkWritable();
      const count = await fill(this.#local, source as AsyncIterable<unknown>, services, wait);
      services.watches.touch();
      return count;
    });
  }

  /**
   * Writes all of it to a Node or web stream, and ends that unless `end` is false. Once this settles,
   * the stream no longer uses the region.
   */
  writeTo(
    writable: NodeJS.WritableStream | { getWriter(): unknown },
    options?: WaitOptions & { readonly end?: boolean },
  ): Promise<void> {
    return this.#streaming('write', options, (wait) =>
      pour(
        this.#local,
        writable as NodeJS.WritableStream,
        options?.end ?? true,
        this.#context.services,
        wait,
      ),
    );
  }

  /**
   * Waits until the word at `offset` meets the comparison with `value`, and gives that word. Words
   * are signed, unless `value` only fits unsigned.
   */
  waitUntil<W extends Word>(
    offset: number,
    comparison: Comparison,
    value: W,
    options?: WaitOptions,
  ): Promise<Widened<W>> {
    return cancellable('wait', options, async (wait) => {
      const local = this.#local;
      const { place, waits } = local;
      local.checkLive();
      checkWordOffset(offset, checkWord(value), local.byteLength, local.misalignment);
      waits.add(wait);
      place.hold();
      try {
        const { services } = this.#context;
        const at = local.offset + offset;
        return (await waitForWord(services, place, at, comparison, value, wait)) as Widened<W>;
      } finally {
        waits.delete(wait);
        place.release();
      }
    });
  }

  /**
   * Makes a key, which lets any peer that has it attach this region. By default it allows all that this
   * region does. A key to a mapping ends when the owner's key does.
   */
  export(options?: { readonly access?: Access }): string {
    this.#local.checkLive();
    const access = accessIn(options, 'export') ?? this.#local.top.access;
    return this.#context.exports.issue(this.#local, access);
  }

  /** Once this resolves, nothing more lands through the key. It waits for transfers in flight. */
  async revoke(key: string, options?: WaitOptions): Promise<void> {
    await outlast('revoke', options, () => this.#context.exports.revoke(this.#local, key));
  }

  /**
   * Revokes every key and gives the memory up. Views of allocated memory get length 0 at once. The pages
   * stay until nothing uses them, and those views have been garbage-collected.
   */
  async free(options?: WaitOptions): Promise<void> {
    await outlast('free', options, () => this.#local.free());
  }

  /** Frees it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.free();
  }

  /** Freeing the region ends the wait for the stream. */
  #streaming<T>(
    what: string,
    options: WaitOptions | undefined,
    body: (wait: Cancellation) => Promise<T>,
  ): Promise<T> {
    return cancellable(what, options, (wait) => {
      const { waits } = this.#local;
      this.#local.checkLive();
      waits.add(wait);
      return body(wait).finally(() => waits.delete(wait));
    });
  }

  #hostViews(): RegionViews {
    const local = this.#local;
    local.checkLive();
    if (local.views !== undefined) return local.views;
    const message = `JavaScript cannot see ${this.memory} memory. Use read and write to copy it.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }
}

showOnly(Region.prototype, 'Region', ['byteLength', 'memory']);

/**
 * Whether a view that a freed region or one of its subregions handed out may still be in use. For an
 * allocator that reuses parts of one region. It turns false as those views are garbage-collected.
 */
export function isStillViewed(region: Region): boolean {
  return Region.localOf(region)?.views?.inUse ?? false;
}

/** Checks the options of a call that makes a key. @internal */
export function accessIn(options: unknown, call: string): Access | undefined {
  const access = (options as { access?: unknown } | null | undefined)?.access;
  const isObject = options === undefined || Object(options) === options;
  if (isObject && (access === undefined || access === 'read' || access === 'read-write'))
    return access;
  throw invalid(`${call} takes { access: 'read' | 'read-write' }, not ${show(options)}.`);
}

function toPiece(data: unknown, written: boolean): Span<NearPlace> {
  if (ArrayBuffer.isView(data)) return spanOf(bytesOf(data));
  const region = Region.localOf(data);
  if (region === undefined) {
    throw invalid(`Expected a typed array, Buffer, DataView or Region, not ${show(data)}.`);
  }
  region.checkLive();
  if (written) region.checkWritable();
  return region;
}

/** Checks a caller's source, or a target if it is `written`. @internal */
export function toSpan(data: unknown, written: boolean): Span {
  if (!Array.isArray(data)) return toPiece(data, written);
  const place = new ListPlace(Array.from(data, (piece) => toPiece(piece, written)));
  return { place, offset: 0, byteLength: place.byteLength };
}
