import {
  type Allocation,
  type Endpoint,
  type HawserError,
  type Parcel,
  type PeerLink,
  type Plan,
  type RemoteKey,
} from '@hawser/core/provider';
import { describeAddress, readAddress } from './address.js';
import { Channel, WAKE } from './channel.js';
import { Destination } from './destination.js';
import type { Receiver } from './dispatcher.js';
import { Greeting } from './greeting.js';
import type { EfaKey } from './memory-domain.js';
import { Notices } from './notices.js';
import { Head, HEAD_BYTES, Own, OWN_TYPE } from './packets.js';
import { ReadBack } from './read-back.js';
import type { RouteUser } from './routes.js';
import { Sequencer } from './sequencer.js';
import { isStandIn } from './settings.js';
import type { Station } from './station.js';
import { type Door, LINGER_MICROSECONDS, Transfers } from './transfers.js';

const NO_BYTES = new Uint8Array(0);

interface Connected {
  readonly destination: Destination;
  readonly channel: Channel;
  readonly transfers: Transfers;
  readonly readBack: ReadBack;
  /** The peer's endpoint, as remote CQ data names it. */
  readonly id: number;
}

/** One peer's share of the context's reliable-datagram endpoints. */
export class EfaEndpoint implements Endpoint, Receiver, RouteUser {
  readonly address: Parcel;
  /** Absent until a put goes to a device: host memory shows its bytes as soon as they are delivered. */
  flush?: () => Promise<void>;
  private readonly name: Buffer;
  private readonly greeting: Greeting;
  private readonly sequencer = new Sequencer((bytes, offset, length) =>
    this.deliver(bytes, offset, length),
  );
  private readonly notices = new Notices((word) => this.sendOwn(word));
  private connected: Connected | undefined;
  private greeted = false;
  private error: HawserError | undefined;

  constructor(
    readonly station: Station,
    private readonly link: PeerLink,
  ) {
    this.name = station.dispatcher.addReceiver(this);
    this.address = { details: describeAddress(station.fabric, this.name) };
    this.greeting = new Greeting(link);
    link.handle(WAKE, () => {
      station.dispatcher.progress.stir();
      return undefined;
    });
  }

  get destination(): Destination {
    return this.connected!.destination;
  }

  async connect({ details }: Parcel): Promise<void> {
    const { station, link } = this;
    const { fabric, dispatcher, settings } = station;
    if (this.error !== undefined) throw this.error;
    const { name, rails, home } = readAddress(details, fabric);
    const destination = new Destination(dispatcher.routes, rails, this);
    const channel = new Channel(
      fabric,
      destination.route(fabric.home, home),
      name,
      link,
      dispatcher.progress,
    );
    const transfers = new Transfers(station, destination);
    const readBack = new ReadBack(transfers, () => station.scratch);
    this.connected = { destination, channel, transfers, readBack, id: name.readUInt32LE(Head.id) };
    this.greeted = this.sendOwn(Own.hello);
    await this.greeting.hear(settings.connectTimeout, () => dispatcher.poll());
  }

  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    return this.error === undefined && this.connected!.channel.send(type, word, payload, prefix);
  }

  async put(target: RemoteKey, local: Allocation, plan: Plan): Promise<void> {
    const { channel, transfers, readBack, id } = this.connected!;
    const { doors, kind } = target as EfaKey;
    const writes = kind === 'host' ? undefined : new Map<Door, number>();
    if (writes !== undefined) this.flush ??= () => readBack.flush();
    const notice = { carried: false };
    channel.rouse();
    await transfers.start({
      write: true,
      local,
      doors,
      plan,
      remoteData: () => {
        notice.carried = this.notices.spend();
        return notice.carried ? id : undefined;
      },
      onWrite: writes && ((door, offset) => writes.set(door, offset)),
    });
    if (writes !== undefined) readBack.add(writes);
    if (!notice.carried) this.notices.owe();
  }

  get(local: Allocation, source: RemoteKey, plan: Plan): Promise<void> {
    const { channel, transfers } = this.connected!;
    channel.rouse();
    return transfers.start({ write: false, local, doors: (source as EfaKey).doors, plan });
  }

  close(reason: HawserError): void {
    this.stop(reason);
    this.station.dispatcher.removeReceiver(this.name);
    if (this.connected === undefined) return;
    const { destination, transfers } = this.connected;
    // A stand-in checks a key only as a transfer begins, so deregistering would not stop the peer's.
    if (isStandIn(this.station.settings) && reason.code !== 'HAWSER_CLOSED')
      destination.release('at once');
    else destination.release(transfers.busy ? 'awaited' : 'unawaited');
  }

  onPacket(bytes: Buffer, offset: number, length: number): void {
    try {
      this.sequencer.take(bytes, offset, length);
    } catch (error) {
      this.onFailure(error as HawserError);
    }
  }

  onWritten(): void {
    const { fabric, dispatcher } = this.station;
    // Somebody must poll for the next put, and handing that to the thread and back costs each one.
    if (fabric.softwareRma) dispatcher.progress.stir(LINGER_MICROSECONDS);
    this.link.written();
    this.notices.onNotice();
  }

  onRoom(): void {
    this.greeted ||= this.sendOwn(Own.hello);
    this.notices.resume();
    this.link.resume();
  }

  onFailure(error: HawserError): void {
    if (this.error !== undefined) return;
    this.stop(error);
    this.link.fail(error);
  }

  private stop(error: HawserError): void {
    this.error ??= error;
    this.greeting.onFailure(error);
    this.connected?.transfers.stop(error);
  }

  private sendOwn(word: number): boolean {
    try {
      return this.connected !== undefined && this.send(OWN_TYPE, word, NO_BYTES);
    } catch (error) {
      this.onFailure(error as HawserError);
      return false;
    }
  }

  private deliver(bytes: Buffer, offset: number, length: number): void {
    const type = bytes[offset + Head.type]!;
    const word = bytes.readUInt32LE(offset + Head.word);
    if (type !== OWN_TYPE)
      this.link.deliver(type, word, bytes, offset + HEAD_BYTES, length - HEAD_BYTES);
    else if (word === Own.hello) this.greeting.onHello();
    else if (word === Own.written) this.onWritten();
    else this.notices.onCredit();
  }
}
