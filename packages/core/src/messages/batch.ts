import type { Operation } from '../progress/operation.js';
import { Deferred } from '../progress/waiting.js';

/** A message up to this size is copied while it waits, which costs less than a record would. */
export const MAX_BATCHED_BYTES = 128;
const MAX_MESSAGES = 256;

/** Small messages that found no room. They wait as one operation, and share its promise. */
export class Batch {
  readonly done = new Deferred();
  /** Set as it is submitted. */
  operation!: Operation<void>;
  private readonly tags: number[] = [];
  private readonly payloads: Uint8Array[] = [];
  private next = 0;

  get full(): boolean {
    return this.tags.length === MAX_MESSAGES;
  }

  /** Of the message whose turn it is, or `undefined` once all have gone. */
  get payload(): Uint8Array | undefined {
    return this.payloads[this.next];
  }

  get tag(): number {
    return this.tags[this.next]!;
  }

  add(bytes: Uint8Array, tag: number): void {
    const copy = new Uint8Array(bytes.length);
    copy.set(bytes);
    this.payloads.push(copy);
    this.tags.push(tag);
  }

  advance(): void {
    this.next++;
  }
}
