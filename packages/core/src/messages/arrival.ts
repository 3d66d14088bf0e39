import type { HawserError } from '../errors.js';
import type { Tally } from '../observe/stats.js';
import type { Envelope } from './envelope.js';
import type { Receive } from './receive.js';
import { type Entry, nextSequence } from './tag-queue.js';

/** The matcher that an arrival is queued in. */
export interface Holder {
  /** Whether a handler is owed the messages with this tag. */
  hasHandler(tag: number): boolean;
  /** False if the receive cannot take it: then that has failed, and the message is untouched. */
  match(arrival: Arrival, receive: Receive): boolean;
  /** Takes it out of the queue, and tells its sender. */
  dismiss(arrival: Arrival, error: HawserError | undefined): void;
  close(error: HawserError): void;
}

/** A message whose envelope and inline bytes have come. */
export class Arrival {
  readonly sequence = nextSequence();
  /** Its sender has given it up. */
  withdrawn = false;
  // The matcher's records.
  holder: Holder | undefined = undefined;
  entry: Entry<Arrival> | undefined = undefined;
  sharedEntry: Entry<Arrival> | undefined = undefined;

  constructor(
    /** What it is matched by. */
    public tag: number,
    readonly byteLength: number,
    /** Its first bytes, which are all of them unless it is long. */
    public inline: Buffer,
    /** Absent from a plain eager message. */
    readonly envelope: Envelope | undefined,
    /** Counts it, once received. */
    public tally: Tally,
  ) {}

  get whole(): boolean {
    return this.inline.length === this.byteLength;
  }
}
