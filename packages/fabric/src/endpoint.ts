import type {
  Allocation,
  Endpoint,
  HawserError,
  Parcel,
  PeerLink,
  Plan,
  RemoteKey,
} from '@hawser/core/provider';
import { describeAddress, readAddress } from './address.js';
import { WAKE } from './channel.js';
import { Connection } from './connection.js';
import type { Receiver } from './dispatcher.js';
import { Failover } from './failover.js';
import { Greeting } from './greeting.js';
import type { Keys } from './keys.js';
import type { FabricKey } from './memory-domain.js';
import { Notices } from './notices.js';
import { OwnerReads } from './owner-reads.js';
import { Head, HEAD_BYTES, Own, OWN_TYPE } from './packets.js';
import { Requests } from './requests.js';
import { Sequencer } from './sequencer.js';
import type { Station } from './station.js';
import { LINGER_MICROSECONDS } from './transfers.js';

const NO_BYTES = new Uint8Array(0);

/** One peer's share of the context's reliable-datagram endpoints. */
export class FabricEndpoint implements Endpoint, Receiver {
  readonly address: Parcel;
  /** Absent, since a put's bytes can be seen once it is over, until one fails that may yet land. */
  flush?: () => Promise<void>;
  private readonly name: Buffer;
  private readonly greeting: Greeting;
  private readonly requests: Requests;
  private readonly sequencer = new Sequencer((bytes, offset, length) =>
    this.deliver(bytes, offset, length),
  );
  private readonly notices = new Notices((word) => this.sendOwn(word));
  private connection: Connection | undefined;
  private onConnected!: (connection: Connection) => void;
  private greeted = false;
  private error: HawserError | undefined;

  constructor(
    private readonly station: Station,
    private readonly link: PeerLink,
    /** Told when the peer goes on with fewer NICs. It throws if it must not. */
    private readonly report: (error: HawserError) => void,
  ) {
    this.name = station.dispatcher.addReceiver(this);
    this.address = { details: describeAddress(station.fabric, this.name) };
    this.greeting = new Greeting(link);
    this.requests = new Requests(link);
    const connected = new Promise<Connection>((resolve) => (this.onConnected = resolve));
    Failover.serve(
      this.requests,
      connected.then(({ failover }) => failover),
    );
    OwnerReads.serve(
      this.requests,
      connected.then(({ ownerReads }) => ownerReads),
    );
    link.handle(WAKE, () => {
      station.dispatcher.progress.stir();
      return undefined;
    });
  }

  get keys(): Keys {
    return this.connection!.keys;
  }

  async connect({ details }: Parcel): Promise<void> {
    const { station, link, requests, sequencer, notices, report } = this;
    const { fabric, dispatcher } = station;
    if (this.error !== undefined) throw this.error;
    const peer = readAddress(details, fabric);
    const events = {
      report,
      onRoom: () => this.onRoom(),
      fail: (error: HawserError) => this.onFailure(error),
      giveUp: (error: HawserError, wrote: boolean) => {
        // Core then knows that a put is in doubt, and closes the peer with this transport.
        if (wrote) this.flush = () => Promise.reject(error);
        this.onFailure(error);
      },
    };
    const owner = { station, link, requests, sequencer, notices, ...events };
    const connection = (this.connection = new Connection(owner, peer));
    this.onConnected(connection);
    dispatcher.resenders.set(peer.name.toString('hex'), (packet) => {
      connection.channel.resend(packet);
      this.sendBacklog();
    });
    const { failover, firstRail } = connection;
    if (firstRail !== peer.home) failover.announce(firstRail).catch(events.fail);
    this.greeted = this.sendOwn(Own.hello);
    await this.greeting.hear(fabric.profile, () => dispatcher.poll());
  }

  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    return this.error === undefined && this.connection!.channel.send(type, word, payload, prefix);
  }

  put(target: RemoteKey, local: Allocation, plan: Plan): Promise<void> {
    const { channel, mover, ownerReads, peer } = this.connection!;
    const { traits, profile } = this.station.fabric;
    const key = target as FabricKey;
    const copied = peer.softwareRma || (traits.softwareRma && peer.assists);
    if (copied && profile.memory.uncopyable.includes(key.kind))
      return ownerReads.put(key.doors, local, plan);
    channel.rouse();
    return mover.put(key, local, plan);
  }

  get(local: Allocation, source: RemoteKey, plan: Plan): Promise<void> {
    const { channel, mover } = this.connection!;
    channel.rouse();
    return mover.get(local, (source as FabricKey).doors, plan);
  }

  close(reason: HawserError): void {
    const { fabric, dispatcher } = this.station;
    this.stop(reason);
    this.requests.close(reason);
    dispatcher.removeReceiver(this.name);
    if (this.connection === undefined) return;
    const { destination, mover, peer } = this.connection;
    dispatcher.resenders.delete(peer.name.toString('hex'));
    // A connection's end stops the peer's transfers too, which on a stand-in deregistering does not.
    if (fabric.traits.connected && reason.code !== 'HAWSER_CLOSED') destination.release('at once');
    else destination.release(mover.transfers.busy ? 'awaited' : 'unawaited');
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
    if (fabric.traits.softwareRma) dispatcher.progress.stir(LINGER_MICROSECONDS);
    this.link.written();
    this.notices.onNotice();
  }

  private onRoom(): void {
    this.sendBacklog();
    this.greeted ||= this.sendOwn(Own.hello);
    this.notices.resume();
    this.link.resume();
  }

  private onFailure(error: HawserError): void {
    if (this.error !== undefined) return;
    this.stop(error);
    this.link.fail(error);
  }

  private stop(error: HawserError): void {
    this.error ??= error;
    this.greeting.onFailure(error);
    this.connection?.mover.transfers.stop(error);
  }

  private sendBacklog(): void {
    try {
      if (this.error === undefined) this.connection!.channel.sendBacklog();
    } catch (error) {
      this.onFailure(error as HawserError);
    }
  }

  private sendOwn(word: number): boolean {
    try {
      return this.connection !== undefined && this.send(OWN_TYPE, word, NO_BYTES);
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
