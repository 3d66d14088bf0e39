import type { PriorWork } from '../arguments.js';
import type { Channels } from '../channel/channels.js';
import { NO_BYTES, Packet } from '../channel/packets.js';
import type { HawserError } from '../errors.js';
import { isHost, type Span, ViewPlace } from '../memory/places.js';
import type { Tally } from '../observe/stats.js';
import type { Operation, Sequencer } from '../progress/operation.js';
import { DONE, pacer } from '../progress/pacer.js';
import { Deferred } from '../progress/waiting.js';
import { contiguous } from '../transfer/plans.js';
import type { Credit } from './credit.js';
import { encodeEnvelope, type Envelope, type StreamLabel } from './envelope.js';
import type { Rendezvous } from './rendezvous.js';

/** A message as the caller gave it. */
export interface Outgoing {
  readonly source: Span;
  readonly tag: number;
  readonly synchronous: boolean;
  readonly after?: PriorWork | undefined;
  readonly stream?: StreamLabel | undefined;
}

/** Something in the sender's queue. */
export interface Waiting {
  readonly done: Deferred;
  /** Part of a message is out, so the rest must follow before any other. */
  readonly begun: boolean;
  /** `full` waits for room in the transport. `stalled` waits for credit, or for `Writer.resume`. */
  write(): 'written' | 'full' | 'stalled';
  /** For reports: the messages that have not been written. */
  unsent(): { readonly tag: number; readonly byteLength: number }[];
  /** It has left the queue unsent. */
  fail(error: unknown): void;
}

/** How one message travels. A plain eager one has no envelope. */
export interface Announcement {
  readonly inline: number;
  readonly envelope: Envelope | undefined;
  readonly tally: Tally;
}

/** What the sender offers to those in its queue. */
export interface Writer {
  readonly channels: Channels;
  readonly scheduler: Sequencer;
  readonly credit: Credit;
  readonly rendezvous: Rendezvous;
  announce(message: Outgoing, operation: Operation<void>): Announcement;
  /** Sends a whole eager message, if there is credit and room. */
  write(bytes: Uint8Array, tag: number): boolean;
  /** A message's last packet has gone. */
  onSent(): void;
  resume(): void;
}

/** One message, from when it joins the sender's queue until its inline bytes have gone. */
export class Transmission implements Waiting {
  readonly done = new Deferred();
  begun = false;
  private after: PriorWork | undefined = undefined;
  /** Work on a device that must end before the first packet. It never rejects. */
  private preparing: Promise<void> | undefined = undefined;
  private failure: { error: unknown } | undefined = undefined;
  private announcement: Announcement | undefined = undefined;
  /** The inline bytes of device memory, and later whichever inline bytes are yet to go. */
  private bytes: Uint8Array | undefined = undefined;
  private finished: Promise<HawserError | undefined> | undefined = undefined;

  constructor(
    private readonly writer: Writer,
    private readonly message: Outgoing,
    private readonly operation: Operation<void>,
  ) {
    this.after = message.after;
  }

  write(): 'written' | 'full' | 'stalled' {
    const begins = !this.begun;
    const obstacle = begins ? this.begin() : undefined;
    if (obstacle !== undefined) return obstacle;
    const { packets, main } = this.writer.channels;
    let rest = this.bytes!;
    while (
      rest.length > 0 &&
      packets.send(Packet.fragment, 0, rest.subarray(0, main.packetBytes))
    ) {
      rest = rest.subarray(main.packetBytes);
    }
    // A message that has begun must be finished, whatever becomes of the caller's buffer.
    this.bytes = rest.length === 0 ? undefined : begins ? new Uint8Array(rest) : rest;
    if (rest.length > 0) return 'full';
    this.complete();
    return 'written';
  }

  unsent(): { tag: number; byteLength: number }[] {
    return [{ tag: this.message.tag, byteLength: this.message.source.byteLength }];
  }

  /** A device may still be reading the source, and the send must not settle under it. */
  fail(error: unknown): void {
    void (this.preparing ?? DONE).then(() => this.done.reject(error));
  }

  /** Sends the first packet, or says what prevents that. */
  private begin(): 'full' | 'stalled' | undefined {
    const { writer, operation, after } = this;
    const { source, tag } = this.message;
    const { place, offset } = source;
    const { link, packets } = writer.channels;
    if (this.preparing !== undefined) return 'stalled';
    if (this.failure !== undefined) throw this.failure.error;
    operation.check();
    if (after !== undefined) {
      this.after = undefined;
      return this.prepare(link.services.memories.waitForWork(after, place, 'host', operation));
    }
    const { inline, envelope } = (this.announcement ??= writer.announce(this.message, operation));
    if (!writer.credit.request(inline)) return 'stalled';
    if (!isHost(place) && inline > 0 && this.bytes === undefined) {
      const copy = new ViewPlace((this.bytes = Buffer.allocUnsafe(inline)));
      return this.prepare(
        link.services.mover.move(copy, place, contiguous(0, offset, inline), operation),
      );
    }
    const bytes = isHost(place) ? place.part(offset, inline) : (this.bytes ?? NO_BYTES);
    const sent = envelope
      ? packets.send(Packet.envelope, tag, encodeEnvelope(envelope))
      : packets.send(Packet.message, tag, bytes);
    if (!sent) return 'full';
    this.begun = true;
    this.bytes = envelope ? bytes : NO_BYTES;
    writer.credit.spend(inline);
    if (envelope?.id) this.finished = writer.rendezvous.wait(envelope, source, operation);
    return undefined;
  }

  private prepare(work: Promise<void>): 'stalled' {
    const goOn = (): void => {
      this.preparing = undefined;
      this.writer.resume();
    };
    this.preparing = work.then(goOn, (error: unknown) => {
      this.failure = { error };
      goOn();
    });
    return 'stalled';
  }

  private complete(): void {
    const { writer, operation, finished, done } = this;
    const { inline, tally } = this.announcement!;
    const end = (error: HawserError | undefined): void => {
      if (error !== undefined) return done.reject(error);
      tally.count(this.message.source.byteLength);
      done.resolve();
    };
    writer.onSent();
    pacer.charge(inline);
    if (finished === undefined) return end(undefined);
    if (operation.error === undefined) writer.scheduler.letPass(operation);
    void finished.then(end);
  }
}
