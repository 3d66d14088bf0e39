import type { Writable } from 'node:stream';
import { Fifo } from '@hawser/core/provider';
import type { History } from './bond/history.js';
import type { Buffers } from './buffers.js';
import { HEADER_BYTES, writeHeader } from './frame.js';
import { writeNow } from './handle.js';

/** Packets are refused while this much waits for the kernel. */
const MAX_BACKLOG_BYTES = 2 << 20;
/** A batch this large goes at once, so that the receiver works while the next one gathers. */
const BATCH_BYTES = 60 << 10;
/** A smaller payload is cheaper to copy into a batch than to write by itself. */
const MIN_LENT_BYTES = 16 << 10;

export interface WriterEvents {
  wrote(byteLength: number): void;
  /** There is room again after a refusal. */
  resume(): void;
}

/**
 * Turns packets into few writes. A packet goes at once unless a write has yet to call back; then it
 * joins a batch for that callback to send. Node calls back only after the running microtasks, so
 * even a sender that awaits each packet fills batches, and none waits for a timer.
 */
export class FrameWriter {
  private batch: Uint8Array | undefined;
  private used = 0;
  /** For each write that has not called back, the memory that it still reads, if any. */
  private readonly writes = new Fifo<Uint8Array | 'lent' | undefined>();
  private lentWrites = 0;
  private refused = false;

  constructor(
    private readonly socket: Writable,
    private readonly buffers: Buffers,
    private readonly events: WriterEvents,
    /** Is given all that is written, if the stream may have to go on over another connection. */
    private readonly history?: History,
  ) {}

  /** Whether the socket still reads a payload that was lent. */
  get borrowing(): boolean {
    return this.lentWrites > 0;
  }

  send(
    type: number,
    word: number,
    payload: Uint8Array,
    prefix?: Uint8Array,
    lent = false,
  ): boolean {
    if (this.refused) return false;
    const prefixBytes = prefix?.length ?? 0;
    const direct = lent && payload.length >= MIN_LENT_BYTES;
    const size = HEADER_BYTES + prefixBytes + (direct ? 0 : payload.length);
    if (this.batch !== undefined && this.used + size > this.batch.length) this.flush();

    const batch = (this.batch ??= this.buffers.take(size));
    const start = this.used + HEADER_BYTES;
    writeHeader(batch, this.used, type, word, prefixBytes + payload.length);
    if (prefix !== undefined) batch.set(prefix, start);
    if (!direct && payload.length > 0) batch.set(payload, start + prefixBytes);
    this.used += size;

    if (direct) this.flushWith(payload);
    else if (this.writes.size === 0 || this.used >= BATCH_BYTES) this.flush();
    return true;
  }

  /** Writes what has gathered. */
  flush(): void {
    if (this.batch === undefined) return;
    const { batch, used, socket } = this;
    const sent = this.writes.size === 0 ? writeNow(socket, batch, used) : 0;
    if (sent === used) process.nextTick(this.written);
    else socket.write(batch.subarray(sent, used), this.written);
    const taken = socket.writableLength === 0;
    const kept = this.keep(batch, used);
    if (taken && !kept) this.buffers.give(batch);
    this.record(taken || kept ? undefined : batch, used);
  }

  /** Says whether the history has taken the buffer itself, and not a copy. */
  private keep(batch: Uint8Array, used: number): boolean {
    const { history, buffers } = this;
    if (history === undefined) return false;
    const bytes = batch.subarray(0, used);
    if (used < MIN_LENT_BYTES) history.keep(Buffer.from(bytes));
    else history.keep(bytes, batch.length, () => buffers.give(batch));
    return used >= MIN_LENT_BYTES;
  }

  private flushWith(payload: Uint8Array): void {
    const batch = this.batch!;
    this.socket.cork();
    // A copy, or each waiting header would hold a whole buffer.
    const head = Buffer.from(batch.subarray(0, this.used));
    this.history?.keep(head);
    this.history?.keep(payload);
    this.socket.write(head);
    this.socket.write(payload, this.written);
    this.socket.uncork();
    this.buffers.give(batch);
    this.lentWrites++;
    this.record('lent', payload.length);
  }

  private record(memory: Uint8Array | 'lent' | undefined, byteLength: number): void {
    this.batch = undefined;
    this.used = 0;
    this.writes.push(memory);
    if (this.socket.writableLength >= MAX_BACKLOG_BYTES) this.refused = true;
    this.events.wrote(byteLength);
  }

  private readonly written = (error?: Error | null): void => {
    // The socket reports its own failure.
    if (error) return;
    const memory = this.writes.shift();
    if (memory === 'lent') this.lentWrites--;
    else if (memory !== undefined) this.buffers.give(memory);
    if (this.writes.size === 0) this.flush();
    if (this.refused && this.socket.writableLength < MAX_BACKLOG_BYTES / 2) {
      this.refused = false;
      this.events.resume();
    }
  };
}
