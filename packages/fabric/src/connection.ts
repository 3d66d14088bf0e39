import type { Address } from './address.js';
import { Channel } from './channel.js';
import { Destination } from './destination.js';
import { Failover } from './failover.js';
import { Keys } from './keys.js';
import { Lanes } from './lanes.js';
import { Mover } from './mover.js';
import { OwnerReads } from './owner-reads.js';
import { Head } from './packets.js';
import type { EndpointParts } from './parts.js';

/** The parts of an endpoint that need the peer's address. */
export class Connection {
  readonly destination: Destination;
  readonly channel: Channel;
  readonly keys: Keys;
  readonly failover: Failover;
  readonly mover: Mover;
  readonly ownerReads: OwnerReads;
  /** The peer's rail that our first packets go to. */
  readonly firstRail: number;

  constructor(
    endpoint: EndpointParts,
    readonly peer: Address,
  ) {
    const { station, link, requests, onRoom } = endpoint;
    const { fabric, dispatcher } = station;
    const lanes = new Lanes(fabric.rails, peer.rails);
    const addresses = peer.rails.map(({ address }) => address);
    const destination = (this.destination = new Destination(dispatcher.routes, addresses, {
      onRoom,
      onLoss: (rail, remote, error) => failover.onLoss(rail, remote, error),
    }));
    const { rail, remote } = lanes.forPackets(fabric.home, peer.home)!;
    this.firstRail = remote;
    const route = destination.route(rail, remote);
    const channel = (this.channel = new Channel(fabric, route, peer, link, dispatcher.progress));
    const keys = (this.keys = new Keys(station, destination, lanes));
    const parts = { ...endpoint, peer, lanes, destination, channel, keys };
    const failover = (this.failover = new Failover(parts));
    const remoteData = peer.takesData ? peer.name.readUInt32LE(Head.id) : undefined;
    this.mover = new Mover({ ...parts, failover, remoteData });
    this.ownerReads = new OwnerReads(requests, keys, this.mover, () => link.written());
  }
}
