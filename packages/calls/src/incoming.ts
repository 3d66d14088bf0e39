import { type HawserError, type Region } from '@hawser/core';
import { byteLengthOf } from './dtypes.js';
import { malformed } from './errors.js';
import type { Import } from './imports.js';
import { tooMuchToCopy } from './outgoing.js';
import type { Session } from './session.js';
import { Tensor } from './tensor.js';
import { place } from './values.js';
import type { Contents, Entry } from './wire.js';

const NO_SUCH_DEVICE = ['HAWSER_INVALID_ARGUMENT', 'HAWSER_NO_DEVICE', 'HAWSER_UNSUPPORTED'];

/** The arguments or the result that a message brings, and what is held for their tensors. */
export class Incoming {
  private readonly imports: [string, Import][] = [];
  private readonly regions: Region[] = [];
  private copiedBytes = 0;

  constructor(
    private readonly session: Session,
    private readonly contents: Contents,
    /** Arguments are mapped where they can be. Results are always copied. */
    private readonly mayMap: boolean,
  ) {}

  get value(): unknown {
    return this.contents.value;
  }

  /** Puts the tensors in the value. It gives a promise only if one of them is behind a key. */
  open(): Promise<unknown> | undefined {
    const { contents } = this;
    const fetches: Promise<void>[] = [];
    for (const entry of contents.tensors) {
      const { path, dtype, shape, offset, key } = entry;
      if (key !== undefined) continue;
      const bytes = contents.inline.subarray(offset, offset + byteLengthOf(dtype, shape));
      place(contents, path, new Tensor(bytes, dtype, shape));
    }
    for (const entry of contents.tensors) {
      if (entry.key !== undefined) fetches.push(this.fetch(entry, entry.key));
    }
    if (fetches.length <= 1) return fetches[0];
    return Promise.allSettled(fetches).then(() => Promise.all(fetches));
  }

  /** Frees the tensors' regions. That waits for any other peer that they were passed on to. */
  free(): Promise<unknown> | undefined {
    if (this.regions.length === 0) return undefined;
    return Promise.allSettled(this.regions.splice(0).map((region) => region.free()));
  }

  /** Lets go of the peer's memory. */
  end(): void {
    for (const [key, entry] of this.imports.splice(0)) this.session.imports.release(key, entry);
  }

  private async fetch(entry: Entry, key: string): Promise<void> {
    const { path, dtype, shape, offset, memory = 'host' } = entry;
    const byteLength = byteLengthOf(dtype, shape);
    const held = this.session.imports.hold(key);
    this.imports.push([key, held]);
    const remote = await held.remote;
    if (offset + byteLength > remote.byteLength) {
      throw malformed('a tensor whose shape does not fit its bytes');
    }
    const staged = memory !== 'host' && remote.memory === 'host';
    const mapping = this.mayMap && !staged ? await held.map() : undefined;
    const target = mapping?.subregion(offset, byteLength) ?? this.allocate(byteLength, memory);
    if (!ArrayBuffer.isView(target)) this.regions.push(target);
    if (mapping === undefined) await remote.get(target, offset);
    const inPlace = mapping !== undefined && entry.lent === true;
    place(this.contents, path, new Tensor(target, dtype, shape, inPlace));
  }

  /** On the device with the sender's number, or else the first of its kind, or else the host. */
  private allocate(byteLength: number, memory: string): Region | Uint8Array {
    const { session } = this;
    this.copiedBytes += byteLength;
    if (this.copiedBytes > session.maxBytes) throw tooMuchToCopy(this.copiedBytes, session);
    for (const name of memory === 'host' ? [] : new Set([memory, memory.replace(/:.*/, ':0')])) {
      try {
        return session.lender.allocate(byteLength, name);
      } catch (error) {
        if (!NO_SUCH_DEVICE.includes((error as HawserError).code)) throw error;
      }
    }
    return Buffer.allocUnsafeSlow(byteLength);
  }
}
