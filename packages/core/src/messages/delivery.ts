import type { Channel } from '../channel/channel.js';
import type { Channels } from '../channel/channels.js';
import { bufferAt, encodeError, Packet } from '../channel/packets.js';
import { messageExposure } from '../channel/requests.js';
import { HawserError, ignore, violation } from '../errors.js';
import { type Span, spanOf, ViewPlace } from '../memory/places.js';
import { type AnyOperation, Operation, type Scope } from '../progress/operation.js';
import { pacer } from '../progress/pacer.js';
import { PassingMap } from '../progress/passing-map.js';
import { Activity } from '../progress/waiting.js';
import type { Plan } from '../provider/plan.js';
import { contiguous } from '../transfer/plans.js';
import { bufferForMessage } from './buffers.js';
import type { Arrival } from './arrival.js';
import type { Envelope } from './envelope.js';
import type { Courier, Quitter } from './matcher.js';
import type { Read, ReadCache } from './read-cache.js';
import type { Receive, Received } from './receive.js';
import type { ReceiveWindow } from './window.js';

export function withdrawn(): HawserError {
  return new HawserError('HAWSER_ABORTED', 'The sender withdrew this message.');
}

function allocateFor(byteLength: number): Buffer {
  try {
    return bufferForMessage(byteLength);
  } catch (cause) {
    const message = `No buffer could be made for a message of ${byteLength} bytes. It is still queued: receive it into a region, or discard its tag.`;
    throw new HawserError('HAWSER_NO_RESOURCE', message, { cause });
  }
}

/** A message's `data`: the part of a view that it fills, or else whatever the receive gave. */
function dataIn({ place }: Span, receive: Receive, byteLength: number): unknown {
  return place.sort === 'view' ? bufferAt(place.whole(), 0, byteLength) : receive.into!.data;
}

/** Brings matched messages into their targets, and tells their sender. */
export class Delivery implements Courier {
  /** Fetches whose receive has not settled, and those that have not ended. */
  readonly unsettled = new Activity();
  readonly active = new Activity();
  /** By id, the messages whose sender waits for `finish`. */
  readonly unfinished = new PassingMap<number, Arrival>();
  /** The channel that the peer's envelopes come by, which need not be the one that ours take. */
  inbound: Channel | undefined = undefined;
  /** Bytes that have arrived can be received after the peer has gone, so this checks nothing. */
  private readonly scope: Scope = {
    check: ignore,
    startGrace: (error) => this.channels.link.startGrace(error),
  };

  constructor(
    private readonly channels: Channels,
    private readonly window: ReceiveWindow,
    private readonly readCache: ReadCache,
    private readonly peer: object,
  ) {}

  targetFor(arrival: Arrival, receive: Receive): Span | undefined {
    const { byteLength, whole } = arrival;
    return receive.target(byteLength) ?? (whole ? undefined : spanOf(allocateFor(byteLength)));
  }

  deliverNow(arrival: Arrival, receive: Receive, target: Span | undefined): boolean {
    if (!arrival.whole) return false;
    const data = target ? this.copyNow(arrival.inline, receive, target) : arrival.inline;
    if (data !== undefined) this.succeed(arrival, receive, data);
    return data !== undefined;
  }

  /**
   * Copies an eager message from its packet to a receive's host memory. A buffer in between would be
   * fresh pages each time, which cost more than both copies. Any other case is left to the matcher.
   */
  land(receive: Receive, tag: number, packet: Buffer): Received | undefined {
    const byteLength = packet.length;
    let target: Span;
    try {
      target = receive.target(byteLength)!;
    } catch {
      return undefined;
    }
    const data = this.copyNow(packet, receive, target);
    return data === undefined ? undefined : { peer: this.peer, tag, byteLength, data };
  }

  fetch(
    arrival: Arrival,
    receive: Receive,
    target: Span,
    onEnd: (quitter: Quitter) => boolean,
  ): void {
    let data = dataIn(target, receive, arrival.byteLength);
    const body = (self: AnyOperation): Promise<void> => this.bring(arrival, receive, target, self);
    const { scope, active } = this;
    const operation = new Operation(scope, 'receive', undefined, target.place, body, active);
    const onSettled = (_: unknown, error: HawserError | undefined): void => {
      operation.supervisor = undefined;
      this.unsettled.leave();
      if (error !== undefined) this.interrupt(arrival, receive, error, onEnd);
      else if (!onEnd(undefined)) this.succeed(arrival, receive, data);
      // An abandoned fetch may go on, and must not keep the caller's buffer alive.
      data = undefined;
    };
    operation.supervisor = { onSettled, onEnded: ignore };
    operation.result.promise.catch(ignore);
    this.unsettled.enter();
    if (receive.cancellation !== undefined) operation.inherit(receive.cancellation);
    if (operation.state === 'queued') operation.post();
  }

  /** Gives the message's credit back, and lets a sender that waits go on. */
  drop({ inline, envelope }: Arrival, error: HawserError | undefined): void {
    this.window.release(inline.length);
    if (envelope === undefined || envelope.id === 0) return;
    this.unfinished.delete(envelope.id);
    this.channels.packets.post(Packet.finish, envelope.id, error && encodeError(error));
  }

  /** Gives the message's `data`, or nothing if the target takes more than a plain copy. */
  private copyNow(bytes: Buffer, receive: Receive, target: Span): unknown {
    const { place, offset } = target;
    const { length } = bytes;
    const data = dataIn(target, receive, length);
    const { copier } = this.channels.link.services.mover;
    if (place.sort === 'view') (data as Buffer).set(bytes);
    else if (place.sort !== 'host' || length === 0 || receive.after !== undefined) return undefined;
    else copier.copyNow(place, new ViewPlace(bytes), contiguous(offset, 0, length));
    pacer.charge(length);
    return data;
  }

  private succeed(arrival: Arrival, receive: Receive, data: unknown): void {
    const { tag, byteLength, tally } = arrival;
    this.drop(arrival, undefined);
    const { link } = this.channels;
    tally.count(byteLength);
    // Messages can be received after their peer has gone.
    if (link.error !== undefined) link.ledgers.report();
    receive.succeed({ peer: this.peer, tag, byteLength, data });
  }

  /** Ends a fetch that failed. If only one side gave up, the other goes back to wait for a match. */
  private interrupt(
    arrival: Arrival,
    receive: Receive,
    error: HawserError,
    onEnd: (quitter: Quitter) => boolean,
  ): void {
    const { link } = this.channels;
    // A refusal on another channel can overtake the `cancel`.
    const refused = error.code === 'HAWSER_ABORTED' || error.code === 'HAWSER_TIMEOUT';
    arrival.withdrawn ||= !receive.cancelled && refused && arrival.envelope?.withdrawable === true;
    if (error.code === 'HAWSER_PROTOCOL') link.fail(error);
    let quitter: Quitter;
    if (receive.cancelled !== arrival.withdrawn)
      quitter = receive.cancelled ? 'receiver' : 'sender';
    const requeued = onEnd(quitter);
    if (quitter !== 'receiver' || !requeued) this.drop(arrival, error);
    if (quitter === 'sender' && requeued) return;
    const reason = quitter === 'sender' ? withdrawn() : error;
    link.ledgers.of(arrival.tally.transport).failed('receive', reason);
    if (link.error !== undefined) link.ledgers.report();
    receive.fail(reason);
  }

  private async bring(
    arrival: Arrival,
    { after }: Receive,
    target: Span,
    operation: AnyOperation,
  ): Promise<void> {
    const { link } = this.channels;
    const { mover, memories } = link.services;
    const { inline, envelope, byteLength } = arrival;
    const { place, offset } = target;
    if (after !== undefined) await memories.waitForWork(after, place, 'host', operation);
    if (inline.length > 0) {
      await mover.move(
        place,
        new ViewPlace(inline),
        contiguous(offset, 0, inline.length),
        operation,
      );
    }
    if (envelope === undefined || arrival.whole) return;
    link.check();
    const rest = contiguous(offset + inline.length, inline.length, byteLength - inline.length);
    const channel = await (envelope.protocol === 'long-cts'
      ? this.pull(envelope, place, rest, operation)
      : this.read(envelope, place, rest, operation));
    if (arrival.withdrawn && envelope.withdrawable) throw withdrawn();
    arrival.tally = channel.ledger.tally('receive', envelope.protocol);
  }

  /**
   * A sender that has given up may reuse or free its source at once, and nothing stops a direct read.
   * So neither the bytes nor a failure count until the sender has been heard from afterwards.
   */
  private async read(
    { source, withdrawable }: Envelope,
    place: Span['place'],
    plan: Plan,
    operation: AnyOperation,
  ): Promise<Channel> {
    let read: Read | undefined;
    try {
      return (read = await this.readCache.read(source, place, plan, operation)).channel;
    } finally {
      if (withdrawable || read?.unconfirmed) await this.hearFromSender();
    }
  }

  /** The answer follows any `cancel` that the sender has queued, since both take one channel. */
  private hearFromSender(): Promise<void> {
    const inbound = this.inbound!;
    const answered = inbound.packets!.roundTrip();
    inbound.expectPackets();
    return answered;
  }

  /** Each request of the emulation clears the sender to send one more packet. */
  private async pull(
    { id, source }: Envelope,
    place: Span['place'],
    plan: Plan,
    operation: AnyOperation,
  ): Promise<Channel> {
    const { channels } = this;
    for (;;) {
      const channel = channels.unusable.has(source) ? channels.main : channels.named(source);
      if (!channel?.emulation) throw violation('a message on a transport that is not there');
      try {
        const port = channel.port(messageExposure(id), false, 'host');
        await channels.link.services.mover.move(place, port, plan, operation);
        return channel;
      } catch (error) {
        if (channel.open || channels.link.error !== undefined) throw error;
      }
    }
  }
}
