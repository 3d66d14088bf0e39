import { ignore, type Loan, outOfRange, type Region } from '@hawser/core';
import type { Session } from './session.js';
import { Tensor } from './tensor.js';
import { split } from './values.js';
import { encode, type Entry, Kind, padded } from './wire.js';

/** Tensors travel inside the message until they add up to this. */
const MAX_INLINE_BYTES = 32 << 10;

export function tooMuchToCopy(byteLength: number, { maxBytes }: Session): Error {
  const message = `These tensors need a copy of ${byteLength} bytes, and maxBytes is ${maxBytes}.`;
  return outOfRange(`${message} Raise that on both sides, or send less at a time.`);
}

/** A call's arguments, or its result if it has no name, and what they hold until the peer is done. */
export class Outgoing {
  readonly message: Buffer;
  /** Set while a region is being copied. The message must wait for it. */
  readonly ready: Promise<unknown> | undefined;
  private readonly loans: Loan[] = [];
  private staged: Region | undefined;

  constructor(
    private readonly session: Session,
    id: number,
    name: string | undefined,
    given: unknown,
  ) {
    const { value, tensors } = split(given);
    const inline: Uint8Array[] = [];
    const copies: [Entry, Tensor][] = [];
    let [inlineBytes, stagedBytes] = [0, 0];
    try {
      const entries = tensors.map(({ path, tensor }) => {
        const { dtype, shape, byteLength, memory, region } = tensor;
        const entry: Entry = { path, dtype, shape, offset: 0 };
        if (memory !== 'host') entry.memory = memory;
        const fits = memory === 'host' && inlineBytes + byteLength <= MAX_INLINE_BYTES;
        // An argument that comes back as a result would have its owner map its own memory.
        const lend = byteLength > 0 && (name !== undefined || !(fits || tensor.inPlace));
        const loan = region && lend ? session.lender.lend(region) : undefined;
        if (loan !== undefined) {
          this.loans.push(loan);
          Object.assign(entry, { key: loan.key, offset: loan.offset, lent: loan.writable });
        } else if (fits && byteLength > 0) {
          inline.push(region?.view(Uint8Array) ?? Tensor.bytesOf(tensor));
          entry.offset = inlineBytes;
          inlineBytes += padded(byteLength);
        } else if (byteLength > 0) {
          copies.push([entry, tensor]);
          entry.offset = stagedBytes;
          stagedBytes += padded(byteLength);
        }
        return entry;
      });
      if (copies.length > 0) this.takeStaging(stagedBytes, copies);
      const kind = name === undefined ? Kind.result : Kind.call;
      this.message = encode(kind, id, { name, value, tensors: entries }, inline);
      if (copies.length > 0) this.ready = this.stage(copies);
    } catch (error) {
      this.end();
      throw error;
    }
  }

  /** Whether the peer reads any of it by a key. */
  get hasKeys(): boolean {
    return this.loans.length > 0;
  }

  /** Only once `ready` has settled. */
  end(): void {
    for (const loan of this.loans.splice(0)) loan.end();
    if (this.staged !== undefined) this.session.staging.give(this.staged);
    this.staged = undefined;
  }

  private takeStaging(byteLength: number, copies: readonly [Entry, Tensor][]): void {
    const { session } = this;
    const copied = copies.reduce((sum, [, tensor]) => sum + tensor.byteLength, 0);
    if (copied > session.maxBytes) throw tooMuchToCopy(copied, session);
    this.staged = session.staging.take(byteLength);
    const loan = session.lender.lend(this.staged)!;
    this.loans.push(loan);
    for (const [entry] of copies) entry.key = loan.key;
  }

  /** Views are copied at once, since their owner may change them as soon as the call is made. */
  private stage(copies: readonly [Entry, Tensor][]): Promise<unknown> | undefined {
    const staged = this.staged!;
    for (const [{ offset }, tensor] of copies) {
      if (tensor.region === undefined)
        staged.view(Uint8Array, offset, tensor.byteLength).set(Tensor.bytesOf(tensor));
    }
    const writes = copies.flatMap(([{ offset }, { region }]) =>
      region ? [staged.write(region, offset)] : [],
    );
    if (writes.length === 0) return undefined;
    return Promise.all(writes.map((write) => write.catch(ignore))).then(() => Promise.all(writes));
  }
}
