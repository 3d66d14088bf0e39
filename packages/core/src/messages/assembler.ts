import type { Path } from '../channel/channel.js';
import { violation } from '../errors.js';
import { type Arrival, copyOut } from './arrival.js';
import { decodeEnvelope } from './envelope.js';
import type { Inbox } from './matcher.js';
import { NO_BYTES } from '../channel/packets.js';

/** Turns one peer's message packets into arrivals. */
export class Assembler {
  /** How many messages have arrived. */
  count = 0;
  private partial: Arrival | undefined = undefined;
  private filled = 0;

  constructor(private readonly inbox: Inbox) {}

  onMessage(path: Path, tag: number, bytes: Uint8Array, offset: number, length: number): void {
    const { inbox } = this;
    if (this.partial !== undefined) throw violation('a message inside another');
    inbox.window.hold(length);
    this.count++;
    if (inbox.takeAtOnce(path.eagerReceives, tag, bytes, offset, length)) return;
    const inline = copyOut(bytes, offset, length);
    inbox.arrive({
      inbox,
      tag,
      byteLength: length,
      inline,
      envelope: undefined,
      tally: path.eagerReceives,
    });
  }

  onEnvelope(path: Path, tag: number, packet: Buffer): void {
    const { inbox } = this;
    if (this.partial !== undefined) throw violation('a message inside another');
    const envelope = decodeEnvelope(packet);
    inbox.window.hold(envelope.inline);
    const inline = Buffer.allocUnsafe(envelope.inline);
    const tally = path.ledger.tally('receive', envelope.protocol);
    this.partial = { inbox, tag, byteLength: envelope.byteLength, inline, envelope, tally };
    this.filled = 0;
    this.onFragment(NO_BYTES);
  }

  onFragment(bytes: Uint8Array): void {
    const { partial } = this;
    if (partial === undefined || this.filled + bytes.length > partial.inline.length) {
      throw violation('a fragment of no message');
    }
    partial.inline.set(bytes, this.filled);
    this.filled += bytes.length;
    if (this.filled < partial.inline.length) return;
    this.partial = undefined;
    this.count++;
    this.inbox.arrive(partial);
  }
}
