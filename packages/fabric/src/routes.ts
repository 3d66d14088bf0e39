import { setTimeout } from 'node:timers';
import type { HawserError } from '@hawser/core/provider';
import { fabricAddon } from '@hawser/native';
import { calling } from './errors.js';
import type { Fabric, Rail } from './fabric.js';

/** How long what is unfinished has, once nobody uses its route. */
const LINGER_MS = 300;
/**
 * Unused routes stay in the address vector: the fabric `efa` numbers a peer's messages there, and
 * the peer may come back while it still counts on.
 */
const MAX_UNUSED = 4096;

/**
 * What becomes of unfinished work when a route's last user leaves: it lingers, with the process kept
 * alive if it is `awaited`, or it is cut off `at once`.
 */
export type Parting = 'awaited' | 'unawaited' | 'at once';

export interface RouteUser {
  onRoom(): void;
  onFailure(route: Route, error: HawserError): void;
}

/** From one of our NICs to one of a peer's. Two links between the same contexts share it. */
export interface Route {
  readonly id: number;
  readonly rail: Rail;
  readonly name: string;
  readonly users: Set<RouteUser>;
}

/** The address vectors of a fabric. */
export class Routes {
  private readonly byName = new Map<string, Route>();
  private readonly byId = new Map<number, Route>();
  private readonly unused = new Set<Route>();

  /** `stir` is called when there are events to poll for. */
  constructor(
    private readonly fabric: Fabric,
    private readonly stir: () => void,
  ) {}

  acquire(rail: Rail, address: Buffer, user: RouteUser): Route {
    const name = `${rail.index} ${address.toString('hex')}`;
    const route = this.byName.get(name) ?? this.add(rail, address, name);
    this.unused.delete(route);
    route.users.add(user);
    return route;
  }

  release(route: Route, user: RouteUser, parting: Parting): void {
    route.users.delete(user);
    if (route.users.size > 0 || !this.isLive(route)) return;
    if (parting === 'at once') return this.remove(route);
    this.unused.add(route);
    const [oldest] = this.unused;
    if (this.unused.size > MAX_UNUSED) this.remove(oldest!);
    if (!this.isBusy(route)) return;
    const timer = setTimeout(() => {
      if (route.users.size === 0 && this.isBusy(route)) this.remove(route);
    }, LINGER_MS);
    if (parting === 'unawaited') timer.unref();
  }

  onRoom(id: number): void {
    for (const user of this.byId.get(id)?.users ?? []) user.onRoom();
  }

  /** After one loss, nothing that follows on the route can be trusted to arrive. */
  fail(id: number, error: HawserError): void {
    const route = this.byId.get(id);
    if (route === undefined) return;
    this.remove(route);
    for (const user of [...route.users]) user.onFailure(route, error);
  }

  private add(rail: Rail, address: Buffer, name: string): Route {
    const { fabric } = this;
    const route = { id: fabric.nextId(), rail, name, users: new Set<RouteUser>() };
    fabric.start(rail);
    calling("insert the peer's address", 'HAWSER_UNREACHABLE', (native) =>
      native.fabricAddRoute(fabric.handle, rail.index, route.id, address),
    );
    this.byName.set(name, route);
    this.byId.set(route.id, route);
    return route;
  }

  isLive(route: Route): boolean {
    return !this.fabric.closed && this.byId.has(route.id);
  }

  private isBusy(route: Route): boolean {
    return (
      this.isLive(route) &&
      fabricAddon().fabricIsBusy(this.fabric.handle, route.rail.index, route.id)
    );
  }

  private remove(route: Route): void {
    if (this.isLive(route))
      fabricAddon().fabricRemoveRoute(this.fabric.handle, route.rail.index, route.id);
    this.byName.delete(route.name);
    this.byId.delete(route.id);
    this.unused.delete(route);
    this.stir();
  }
}
