import { Fifo, violation } from '@hawser/core/provider';

/** What keeping a write costs, beyond its bytes. */
const ENTRY_BYTES = 128;
const MAX_HELD_BYTES = 32 << 20;

interface Entry {
  readonly bytes: Uint8Array;
  /** Its place in the stream. The bytes' own length is lost if they are freed, once they have arrived. */
  readonly start: number;
  readonly end: number;
  readonly held: number;
  readonly release: (() => void) | undefined;
}

/** What was written to a stream, until the peer says that it has read it. */
export class History {
  private readonly entries = new Fifo<Entry>();
  private written = 0;
  private confirmed = 0;
  private held = 0;

  /** By how many bytes it holds more than it should. */
  get excess(): number {
    return Math.max(0, this.held - MAX_HELD_BYTES);
  }

  /** `held` is the size of the buffer that it thereby holds, until it calls `release`. */
  keep(bytes: Uint8Array, held = bytes.length, release?: () => void): void {
    const start = this.written;
    this.written += bytes.length;
    this.held += held + ENTRY_BYTES;
    this.entries.push({ bytes, start, end: this.written, held: held + ENTRY_BYTES, release });
  }

  /** The peer has read this many bytes, or more. */
  confirm(count: number): void {
    if (count > this.written) throw violation('a receipt for bytes that it was never sent');
    this.confirmed = Math.max(this.confirmed, count);
    for (let first; (first = this.entries.peek()) && first.end <= count;) {
      this.entries.shift();
      this.held -= first.held;
      first.release?.();
    }
  }

  /** All that follows the first `count` bytes. */
  after(count: number): Uint8Array[] {
    if (!Number.isInteger(count) || count < this.confirmed) throw violation('a false receipt');
    this.confirm(count);
    const entries = this.entries.drain();
    for (const entry of entries) this.entries.push(entry);
    return entries.map(({ bytes, start }) => bytes.subarray(Math.max(0, count - start)));
  }
}
