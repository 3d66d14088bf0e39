import type { Channels } from '../channel/channels.js';
import { Exposure } from '../channel/exposure.js';
import { Packet } from '../channel/packets.js';
import { messageExposure } from '../channel/requests.js';
import { type HawserError, violation } from '../errors.js';
import type { Span } from '../memory/places.js';
import type { Operation, Sequencer } from '../progress/operation.js';
import { PassingMap } from '../progress/passing-map.js';
import { Deferred } from '../progress/waiting.js';
import type { Envelope } from './envelope.js';

const MAX_ID = 0x7fff_ffff;

/** Long and synchronous messages that have been announced, until the receiver finishes each. */
export class Rendezvous {
  /** The inline bytes of unfinished runting reads, which the `runt` setting bounds. */
  runtInFlight = 0;
  /** How many messages wait for the receiver, and their bytes. */
  readonly waiting = { count: 0, bytes: 0 };
  private lastId = 0;
  private readonly unfinished = new PassingMap<number, Deferred<HawserError | undefined>>();

  constructor(
    private readonly channels: Channels,
    private readonly scheduler: Sequencer,
  ) {}

  nextId(): number {
    do this.lastId = (this.lastId % MAX_ID) + 1;
    while (this.unfinished.has(this.lastId));
    return this.lastId;
  }

  /** Lets the receiver fetch the source, and resolves with how that ended. */
  wait(
    { id, protocol, inline, byteLength, withdrawable }: Envelope,
    source: Span,
    operation: Operation<void>,
  ): Promise<HawserError | undefined> {
    const { channels } = this;
    const runt = protocol === 'runting-read' ? inline : 0;
    const finish = new Deferred<HawserError | undefined>();
    const exposure = new Exposure(source, 'read', 0, withdrawable ? operation : undefined);
    this.unfinished.set(id, finish);
    this.runtInFlight += runt;
    this.waiting.count++;
    this.waiting.bytes += byteLength;
    if (protocol === 'long-cts') channels.exposures.set(messageExposure(id), exposure);
    operation.onCancel(() => {
      channels.packets.post(Packet.cancel, id);
      this.scheduler.holdFlushes(operation);
    });
    channels.main.expectPackets();
    const finished = finish.promise.then(async (error) => {
      this.runtInFlight -= runt;
      this.waiting.count--;
      this.waiting.bytes -= byteLength;
      channels.exposures.delete(messageExposure(id));
      await exposure.requests.idle();
      return error;
    });
    // A peer that does not know of withdrawal trusts the bytes until it has finished the message.
    return inline < byteLength && !withdrawable ? operation.borrow(finished) : finished;
  }

  onFinish(id: number, error: HawserError | undefined): void {
    const finish = this.unfinished.get(id);
    if (finish === undefined) throw violation('an answer to no message');
    this.unfinished.delete(id);
    finish.resolve(error);
  }

  close(error: HawserError): void {
    for (const finish of this.unfinished.drain()) finish.resolve(error);
  }
}
