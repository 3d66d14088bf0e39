import { Deferred } from '../progress/waiting.js';
import type { Waiting, Writer } from './outgoing.js';

/** A message up to this size is copied while it waits, which costs less than an operation of its own. */
export const MAX_BATCHED_BYTES = 128;
const MAX_MESSAGES = 256;

/** Small messages that found no room. They wait as one operation, and share its promise. */
export class Batch implements Waiting {
  readonly done = new Deferred();
  readonly fail = this.done.reject;
  readonly begun = false;
  /** The promise of its operation, which all of its sends return. */
  result: Promise<void> | undefined = undefined;
  private readonly barriers: number;
  private readonly tags: number[] = [];
  private readonly payloads: Uint8Array[] = [];
  private next = 0;

  constructor(private readonly writer: Writer) {
    this.barriers = writer.scheduler.barriers;
  }

  /** False after a flush too, which must not wait for messages that are sent later. */
  get takesMore(): boolean {
    return this.tags.length < MAX_MESSAGES && this.barriers === this.writer.scheduler.barriers;
  }

  add(bytes: Uint8Array, tag: number): void {
    const copy = new Uint8Array(bytes.length);
    copy.set(bytes);
    this.payloads.push(copy);
    this.tags.push(tag);
  }

  unsent(): { tag: number; byteLength: number }[] {
    return this.payloads
      .slice(this.next)
      .map(({ length }, i) => ({ tag: this.tags[this.next + i]!, byteLength: length }));
  }

  write(): 'written' | 'full' | 'stalled' {
    const { writer, payloads, tags } = this;
    for (let payload; (payload = payloads[this.next]); this.next++) {
      if (!writer.credit.request(payload.length)) return 'stalled';
      if (!writer.write(payload, tags[this.next]!)) return 'full';
    }
    this.done.resolve();
    return 'written';
  }
}
