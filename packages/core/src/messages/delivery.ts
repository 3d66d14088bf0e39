import type { Connection } from '../peer/connection.js';
import { type HawserError, toHawserError } from '../errors.js';
import { warn } from '../observe/warn.js';
import { Cancellation } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import { Activity } from '../progress/waiting.js';
import type { PriorWork } from '../arguments.js';
import { isHost, type Span, spanOf, ViewPlace } from '../memory/places.js';
import { contiguous } from '../transfer/plans.js';
import { allocateFor, type Arrival, fetchInto } from './arrival.js';
import { bufferAt, encodeError, Packet } from '../channel/packets.js';
import type { AnyMessage, Message, Receive } from './receive.js';
import type { ReceiveWindow } from './window.js';

/** A message's `data`: the part of a view that it fills, or else whatever the receive gave. */
function dataIn({ place }: Span, receive: Receive, byteLength: number): AnyMessage['data'] {
  return place.sort === 'view'
    ? bufferAt(place.whole(), 0, byteLength)
    : (receive.into as AnyMessage['data']);
}

/** Takes matched messages the rest of the way, and tells their sender. */
export class Delivery {
  readonly fetches = new Activity();

  constructor(
    private readonly connection: Connection,
    private readonly window: ReceiveWindow,
  ) {}

  /** False if the receive cannot take it: then that has failed, and the message is untouched. */
  start(arrival: Arrival, receive: Receive): boolean {
    const { inline, byteLength } = arrival;
    const whole = inline.length === byteLength;
    let data: AnyMessage['data'] = inline;
    let target: Span | undefined;
    try {
      target = receive.target(byteLength);
      if (target !== undefined) data = dataIn(target, receive, byteLength);
      else if (!whole) target = spanOf((data = allocateFor(byteLength)));
    } catch (error) {
      receive.fail(error);
      return false;
    }
    if (whole && (target === undefined || target.place.sort === 'view')) {
      if (target !== undefined) (data as Buffer).set(inline);
      receive.succeed(this.complete(arrival, data));
    } else {
      this.fetch(arrival, target!, receive.guard(), receive.after).then(
        () => receive.succeed(this.describe(arrival, data)),
        (error: unknown) => receive.fail(error),
      );
    }
    return true;
  }

  /**
   * Copies an eager message from its packet to a receive's host memory. A buffer in between would be
   * fresh pages each time, which cost more than both copies. What does not suit is left to `start`.
   */
  land(receive: Receive, tag: number, packet: Buffer): AnyMessage | undefined {
    const { peer, services } = this.connection;
    const byteLength = packet.length;
    let target: Span;
    try {
      target = receive.target(byteLength)!;
    } catch {
      return undefined;
    }
    const { place, offset } = target;
    if (!isHost(place) || byteLength === 0 || receive.after !== undefined) return undefined;
    const data = dataIn(target, receive, byteLength);
    if (place.sort === 'view') (data as Buffer).set(packet);
    else
      services.mover.copier.copyNow(
        place,
        new ViewPlace(packet),
        contiguous(offset, 0, byteLength),
      );
    this.window.release(byteLength);
    pacer.charge(byteLength);
    return { peer, tag, byteLength, data };
  }

  /** A handler has no promise to reject, so a message that it loses is a warning. */
  toHandler(arrival: Arrival, handle: (message: Message) => void): Promise<void> | undefined {
    if (arrival.inline.length < arrival.byteLength) return this.fetchForHandler(arrival, handle);
    handle(this.complete(arrival, arrival.inline));
    return undefined;
  }

  complete<D>(arrival: Arrival, data: D): Omit<Message, 'data'> & { data: D } {
    this.drop(arrival, undefined);
    return this.describe(arrival, data);
  }

  /** Gives the message's credit back, and lets a sender that waits go on. */
  drop({ inline, envelope }: Arrival, error: HawserError | undefined): void {
    this.window.release(inline.length);
    if (envelope === undefined || envelope.id === 0) return;
    this.connection.lane.post(Packet.finish, envelope.id, error && encodeError(error));
  }

  private describe<D>(
    { tag, byteLength, tally }: Arrival,
    data: D,
  ): Omit<Message, 'data'> & { data: D } {
    tally.count(byteLength);
    return { peer: this.connection.peer, tag, byteLength, data };
  }

  private async fetchForHandler(
    arrival: Arrival,
    handle: (message: Message) => void,
  ): Promise<void> {
    let data: Buffer | undefined;
    try {
      data = allocateFor(arrival.byteLength);
      await this.fetch(arrival, spanOf(data), new Cancellation('receive', undefined), undefined);
    } catch (error) {
      const { code, message } = error as HawserError;
      if (data === undefined) this.drop(arrival, error as HawserError);
      warn(code, `A message with tag ${arrival.tag} did not reach its handler. ${message}`);
      return;
    }
    handle(this.describe(arrival, data));
  }

  private async fetch(
    arrival: Arrival,
    target: Span,
    cancellation: Cancellation,
    after: PriorWork | undefined,
  ): Promise<void> {
    const { connection } = this;
    this.fetches.enter();
    target.place.enter();
    let endGrace: (() => void) | undefined;
    try {
      if (after !== undefined) {
        await connection.services.memories.waitForWork(after, target.place, 'host', cancellation);
      }
      cancellation.onCancel = (error) => (endGrace = connection.startGrace(error));
      await fetchInto(connection, arrival, target, cancellation);
      this.drop(arrival, undefined);
    } catch (cause) {
      const error = toHawserError(cause, 'HAWSER_PEER_LOST', 'receive');
      connection.services.ledger(arrival.tally.transport).failed('receive', error);
      if (error.code === 'HAWSER_PROTOCOL') connection.fail(error);
      this.drop(arrival, error);
      throw error;
    } finally {
      endGrace?.();
      target.place.leave();
      this.fetches.leave();
    }
  }
}
