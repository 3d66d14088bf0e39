import type { Channels } from '../channel/channels.js';
import { closeAll } from '../control/frames.js';
import type { Channel } from '../channel/channel.js';
import type { Emulation } from '../channel/emulation.js';
import { type ErrorCode, HawserError, ignore, toHawserError } from '../errors.js';
import { HostBlock } from '../memory/block.js';
import type { Tally } from '../observe/stats.js';
import type { Guard } from '../progress/cancellation.js';
import type { RemoteKey } from '../provider/memory-domain.js';
import type { Allocation } from '../provider/memory-kind.js';
import { oneSidedRoutes, type Route } from '../selection/routes.js';
import { breakpoints, type Query, reach, select } from '../selection/select.js';
import type { Port } from '../transfer/port.js';
import { attachmentExposure } from '../channel/requests.js';
import type { Shape } from './shape.js';

export type OneSided = 'put' | 'get' | 'atomic';

/** A route, with the place that it leads to. The region starts at `offset` there. */
export interface RegionRoute extends Route<Channel> {
  readonly channel: Channel;
  readonly place: HostBlock | Port;
  readonly offset: number;
  readonly tally: Tally;
}

/** Every means of reaching one remote region. */
export class RegionRoutes {
  /** By transport, why it does not reach this region directly. */
  readonly failures = new Map<string, string>();
  /** Whether one of those failures was for a lack of resources. */
  starved = false;
  /** The channels that `known` was made from. */
  private knownFor: readonly Channel[] = [];
  private readonly keys = new Map<Channel, { key: RemoteKey; place: HostBlock | Port }>();
  /** The channels on which requests go by the agent. */
  private readonly served = new Set<Channel>();
  private readonly windows = new Map<Allocation, HostBlock>();
  private readonly known: Record<OneSided, Map<string, RegionRoute[]>> = {
    put: new Map(),
    get: new Map(),
    atomic: new Map(),
  };

  constructor(
    private readonly channels: Channels,
    private readonly id: number,
    private readonly shape: Shape,
  ) {}

  /**
   * Tries each transport that claims this kind of memory. A lack of resources is temporary, so it
   * fails the attachment rather than leave it on a slow route for good, unless that is `shortLived`.
   */
  async unpack(attachment: Pick<Guard, 'check'>, shortLived: boolean): Promise<void> {
    const { channels, shape } = this;
    for (const channel of channels.all.toSorted((a, b) => a.cost.latency - b.cost.latency)) {
      if (!channel.kinds.includes(shape.kind)) continue;
      // A key can cost its owner dearly, as when a NIC pins the memory, and a mapping never fails.
      if ([...this.keys.values()].some(({ key }) => key.mapping) && !this.wouldServe(channel))
        continue;
      try {
        await this.unpackOn(channel);
      } catch (cause) {
        attachment.check();
        const { code, message } = toHawserError(cause, 'HAWSER_UNSUPPORTED', 'map the region');
        this.starved ||= code === 'HAWSER_NO_RESOURCE';
        if (code === 'HAWSER_STALE_KEY' || (code === 'HAWSER_NO_RESOURCE' && !shortLived))
          throw new HawserError(code, message, { cause });
        this.failures.set(channel.name, message);
        if (!this.wouldServe(channel)) continue;
        this.report('HAWSER_UNSUPPORTED', channel, message);
      }
    }
    if (shape.agents.length > 0) await this.openAgents();
  }

  /** Whether the owner's threads answer requests on this channel, and not its event loop. */
  isThreaded(channel: Channel): boolean {
    return this.served.has(channel);
  }

  /** Where an atomic goes that is not done on a mapping. */
  emulationOf({ channel }: RegionRoute): Emulation {
    return this.served.has(channel) ? channel.offload!.short : channel.emulation!;
  }

  /**
   * Stops choosing a direct route whose key has turned out not to serve. Under `strict` it throws
   * instead. The key is kept until `release`, since other operations may still be using it.
   */
  abandon(route: RegionRoute, { code, message }: HawserError): void {
    if (this.isAbandoned(route)) return;
    this.report(code, route.channel, message);
    this.failures.set(route.transport, message);
    this.knownFor = [];
  }

  isAbandoned({ direct, transport, channel }: RegionRoute): boolean {
    return !channel.open || (direct && this.failures.has(transport));
  }

  query(operation: OneSided, local: string): Query {
    return { operation, local, remote: this.shape.kind, locality: this.channels.link.locality };
  }

  all(operation: OneSided, localKind: string): RegionRoute[] {
    if (this.knownFor !== this.channels.all) {
      for (const known of Object.values(this.known)) known.clear();
      this.knownFor = this.channels.all;
    }
    let known = this.known[operation].get(localKind);
    if (known === undefined) {
      const reaches = (channel: Channel): boolean =>
        !this.failures.has(channel.name) &&
        (operation === 'atomic'
          ? this.keys.get(channel)?.place.sort === 'host'
          : this.keys.has(channel));
      const routes = oneSidedRoutes(this.channels.all, this.query(operation, localKind), reaches);
      this.known[operation].set(
        localKind,
        (known = routes.map((route) => this.complete(operation, route))),
      );
    }
    return known;
  }

  choose(operation: OneSided, localKind: string, size: number): RegionRoute {
    const { rules } = this.channels.link.services.config;
    return select(this.all(operation, localKind), this.query(operation, localKind), size, rules)
      .chosen;
  }

  /** Reports a rule that an operation of this size goes past. */
  checkRules(operation: OneSided, localKind: string, size: number): void {
    const { preferences } = this.channels;
    if (preferences.any)
      preferences.check(this.all(operation, localKind), this.query(operation, localKind), size);
  }

  /** The same for the operations of up to `limit` bytes, which may finish with no record. */
  checkRulesUpTo(limit: number): void {
    const { preferences } = this.channels;
    const { kind, access, byteLength } = this.shape;
    if (!preferences.any) return;
    for (const operation of access === 'read'
      ? (['get'] as const)
      : (['put', 'get', 'atomic'] as const)) {
      const atomic = operation === 'atomic';
      const local = atomic ? 'host' : kind;
      preferences.checkUpTo(
        this.all(operation, local),
        this.query(operation, local),
        atomic ? 8 : Math.min(limit, byteLength),
      );
    }
  }

  /** The route for the smallest operations on host memory, and the size up to which it serves. */
  smallest(operation: OneSided): { route: RegionRoute; limit: number } {
    const { rules } = this.channels.link.services.config;
    const limit = reach(this.all(operation, 'host'), this.query(operation, 'host'), rules);
    return { route: this.choose(operation, 'host', 0), limit };
  }

  map(): Allocation {
    for (const { key } of this.keys.values()) {
      try {
        if (key.map !== undefined) return key.map();
      } catch (error) {
        throw toHawserError(error, 'HAWSER_UNSUPPORTED', 'map the region');
      }
    }
    const message =
      'No transport to this peer can map that memory, with that access. Use get to copy it.';
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }

  /**
   * The region alone, for views on a route's mapping. V8 counts a view's bytes as its own, so one on
   * all of a large pool would cost a full collection for each attachment.
   */
  windowOn({ allocation }: HostBlock): HostBlock {
    const { offset, byteLength } = this.shape;
    let window = this.windows.get(allocation);
    if (window !== undefined) return window;
    window = new HostBlock({
      kind: 'host',
      address: allocation.address + BigInt(offset),
      byteLength,
      openView: (start, length) => allocation.openView(offset + start, length),
      closeView: (view) => allocation.closeView(view),
      free: ignore,
    });
    this.windows.set(allocation, window);
    return window;
  }

  release(): void {
    for (const window of this.windows.values()) window.release();
    for (const { key, place } of this.keys.values()) {
      if (place.sort === 'host') place.release();
      key.release();
    }
  }

  /** Done now, since the owner's event loop must take the connections, and may be busy later. */
  private async openAgents(): Promise<void> {
    for (const channel of this.channels.all) {
      if (channel.offload === undefined || !this.shape.agents.includes(channel.name)) continue;
      if (!this.wouldServe(channel) && this.choose('atomic', 'host', 0).channel !== channel)
        continue;
      this.served.add(channel);
      this.knownFor = [];
      await channel.offload.open();
    }
  }

  private async unpackOn(channel: Channel): Promise<void> {
    const { kind, allocationBytes: byteLength, access } = this.shape;
    const parcel = await this.channels.link.calls.requestParcel('pack', {
      id: this.id,
      transport: channel.name,
    });
    try {
      const key = await channel.domain!.unpack(
        parcel,
        { kind, byteLength, access },
        channel.peerLink,
      );
      const place = key.mapping
        ? new HostBlock(key.mapping)
        : channel.direct!.port(key, channel.stagingFor(kind));
      this.keys.set(channel, { key, place });
    } finally {
      closeAll(parcel.descriptors);
    }
  }

  private report(code: ErrorCode, { name }: Channel, reason: string): void {
    const occasion = `to reach a peer's ${this.shape.kind} region directly`;
    this.channels.link.services.downgrades.report(
      code,
      name,
      occasion,
      reason,
      this.channels.link.label,
    );
    this.channels.preferences.reported.add(name);
  }

  /** Whether selection would have taken the channel's direct route for anything. */
  private wouldServe(channel: Channel): boolean {
    const { all, link } = this.channels;
    const { rules } = link.services.config;
    return (['put', 'get'] as const).some((operation) => {
      const query = this.query(operation, this.shape.kind);
      const routes = oneSidedRoutes(all, query, (each) => each === channel || this.keys.has(each));
      return breakpoints(routes, rules).some(
        (size) => select(routes, query, size, rules).chosen.offer === channel,
      );
    });
  }

  private complete(operation: OneSided, route: Route<Channel>): RegionRoute {
    const channel = route.offer;
    const tally = channel.ledger.tally(operation, route.direct ? 'direct' : 'emulated');
    const { place, offset } = route.direct
      ? { place: this.keys.get(channel)!.place, offset: this.shape.offset }
      : {
          place: channel.port(
            attachmentExposure(this.id),
            this.served.has(channel),
            this.shape.kind,
          ),
          offset: 0,
        };
    return { ...route, channel, tally, place, offset };
  }
}
