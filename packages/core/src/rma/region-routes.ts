import type { Connection } from '../peer/connection.js';
import { closeAll } from '../control/frames.js';
import type { Path } from '../channel/channel.js';
import { type ErrorCode, HawserError, toHawserError } from '../errors.js';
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
export interface Way extends Route<Path> {
  readonly path: Path;
  readonly place: HostBlock | Port;
  readonly offset: number;
  readonly tally: Tally;
}

/** Every means of reaching one remote region. */
export class Ways {
  /** By transport, why it does not reach this region directly. */
  readonly failures = new Map<string, string>();
  private readonly keys = new Map<Path, { key: RemoteKey; place: HostBlock | Port }>();
  private readonly known: Record<OneSided, Map<string, Way[]>> = {
    put: new Map(),
    get: new Map(),
    atomic: new Map(),
  };

  constructor(
    private readonly connection: Connection,
    private readonly id: number,
    private readonly shape: Shape,
  ) {}

  /** Tries each transport that claims this kind of memory. */
  async unpack(attachment: Pick<Guard, 'check'>): Promise<void> {
    const { connection, shape } = this;
    for (const path of connection.paths.toSorted((a, b) => a.cost.latency - b.cost.latency)) {
      if (!path.kinds.includes(shape.kind)) continue;
      // A key can cost its owner dearly, as when a NIC pins the memory, and a mapping never fails.
      if ([...this.keys.values()].some(({ key }) => key.mapping) && !this.wouldServe(path))
        continue;
      try {
        await this.unpackOn(path);
      } catch (cause) {
        attachment.check();
        const { code, message } = toHawserError(cause, 'HAWSER_UNSUPPORTED', 'map the region');
        // Exhaustion passes, so it should not leave the attachment on a slow route for good.
        if (code === 'HAWSER_STALE_KEY' || code === 'HAWSER_NO_RESOURCE')
          throw new HawserError(code, message, { cause });
        this.failures.set(path.name, message);
        if (!this.wouldServe(path)) continue;
        this.report('HAWSER_UNSUPPORTED', path, message);
      }
    }
  }

  /**
   * Stops choosing a direct way whose key has turned out not to serve. Under `strict` it throws
   * instead. The key is kept until `release`, since other operations may still be using it.
   */
  abandon(way: Way, { code, message }: HawserError): void {
    if (this.isAbandoned(way)) return;
    this.report(code, way.path, message);
    this.failures.set(way.transport, message);
    for (const known of Object.values(this.known)) known.clear();
  }

  isAbandoned({ direct, transport }: Way): boolean {
    return direct && this.failures.has(transport);
  }

  query(operation: OneSided, local: string): Query {
    return { operation, local, remote: this.shape.kind, locality: this.connection.locality };
  }

  all(operation: OneSided, localKind: string): Way[] {
    let ways = this.known[operation].get(localKind);
    if (ways === undefined) {
      const reaches = (path: Path): boolean =>
        !this.failures.has(path.name) &&
        (operation === 'atomic' ? this.keys.get(path)?.place.sort === 'host' : this.keys.has(path));
      const routes = oneSidedRoutes(
        this.connection.paths,
        this.query(operation, localKind),
        reaches,
      );
      this.known[operation].set(
        localKind,
        (ways = routes.map((route) => this.toWay(operation, route))),
      );
    }
    return ways;
  }

  choose(operation: OneSided, localKind: string, size: number): Way {
    const { rules } = this.connection.services.config;
    return select(this.all(operation, localKind), this.query(operation, localKind), size, rules)
      .chosen;
  }

  /** The way for the smallest operations on host memory, and the size up to which it serves. */
  smallest(operation: OneSided): { way: Way; limit: number } {
    const { rules } = this.connection.services.config;
    const limit = reach(this.all(operation, 'host'), this.query(operation, 'host'), rules);
    return { way: this.choose(operation, 'host', 0), limit };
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

  release(): void {
    for (const { key, place } of this.keys.values()) {
      if (place.sort === 'host') place.release();
      key.release();
    }
  }

  private async unpackOn(path: Path): Promise<void> {
    const { kind, allocationBytes: byteLength, access } = this.shape;
    const parcel = await this.connection.calls.requestParcel('pack', {
      id: this.id,
      transport: path.name,
    });
    try {
      const key = await path.domain!.unpack(parcel, { kind, byteLength, access }, path.link);
      const place = key.mapping
        ? new HostBlock(key.mapping)
        : path.direct!.port(key, path.stagingFor(kind));
      this.keys.set(path, { key, place });
    } finally {
      closeAll(parcel.descriptors);
    }
  }

  private report(code: ErrorCode, { name }: Path, reason: string): void {
    const occasion = `to reach a peer's ${this.shape.kind} region directly`;
    this.connection.services.downgrades.report(code, name, occasion, reason);
  }

  /** Whether selection would have taken the path's direct route for anything. */
  private wouldServe(path: Path): boolean {
    const { paths, services } = this.connection;
    const { rules } = services.config;
    return (['put', 'get'] as const).some((operation) => {
      const query = this.query(operation, this.shape.kind);
      const routes = oneSidedRoutes(paths, query, (each) => each === path || this.keys.has(each));
      return breakpoints(routes, rules).some(
        (size) => select(routes, query, size, rules).chosen.offer === path,
      );
    });
  }

  private toWay(operation: OneSided, route: Route<Path>): Way {
    const path = route.offer;
    const tally = path.ledger.tally(operation, route.direct ? 'direct' : 'emulated');
    return route.direct
      ? { ...route, path, tally, place: this.keys.get(path)!.place, offset: this.shape.offset }
      : {
          ...route,
          path,
          tally,
          place: path.emulation!.port(attachmentExposure(this.id)),
          offset: 0,
        };
  }
}
