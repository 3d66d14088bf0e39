import type { HawserError } from '@hawser/core/provider';
import type { Rail } from './fabric.js';
import { type Door, type Lane, nameOf } from './lanes.js';
import type { Parting, Route, Routes, RouteUser } from './routes.js';

export interface DestinationUser {
  onRoom(): void;
  /** Told once of each pair of NICs whose route has failed. */
  onLoss(rail: Rail, remote: number, error: HawserError): void;
}

/** The routes of one user to one peer. Each is made when first needed, and never again once lost. */
export class Destination implements RouteUser {
  private readonly known = new Map<number, Route>();
  private readonly lost = new Map<number, HawserError>();
  private readonly endedKeys = new Map<string, HawserError>();

  constructor(
    private readonly routes: Routes,
    /** Of the peer's rails. */
    readonly addresses: readonly Buffer[],
    private readonly user: DestinationUser,
  ) {}

  /** Throws the reason if it has been lost. */
  route(rail: Rail, remote: number): Route {
    const slot = this.slotOf(rail, remote);
    let route = this.known.get(slot);
    if (route !== undefined) return route;
    const loss = this.lost.get(slot);
    if (loss !== undefined) throw loss;
    this.known.set(slot, (route = this.routes.acquire(rail, this.addresses[remote]!, this)));
    return route;
  }

  /** Makes all the peer's NICs known to one of ours. */
  admit(rail: Rail): void {
    for (const remote of this.addresses.keys())
      if (!this.lost.has(this.slotOf(rail, remote))) this.route(rail, remote);
  }

  /** Closes a pair's connection for all its users, even one that the peer has made anew. */
  sever(rail: Rail, remote: number, error: HawserError): void {
    const route = this.routes.acquire(rail, this.addresses[remote]!, this);
    const slot = this.slotOf(rail, remote);
    if (!this.lost.has(slot)) this.known.set(slot, route);
    this.routes.fail(route.id, error);
  }

  /** The owner has been asked to end that key. */
  endKey(door: Door, error: HawserError): void {
    this.endedKeys.set(nameOf(door), error);
  }

  /** Why a lane no longer works, if it does not. */
  lossOf({ rail, door }: Lane): HawserError | undefined {
    return this.lost.get(this.slotOf(rail, door.rail)) ?? this.endedKeys.get(nameOf(door));
  }

  release(parting: Parting): void {
    for (const route of this.known.values()) this.routes.release(route, this, parting);
    this.known.clear();
  }

  onRoom(): void {
    this.user.onRoom();
  }

  onFailure(route: Route, error: HawserError): void {
    for (const [slot, known] of this.known) {
      if (known !== route) continue;
      this.known.delete(slot);
      this.lost.set(slot, error);
      this.user.onLoss(route.rail, slot % this.addresses.length, error);
    }
  }

  private slotOf(rail: Rail, remote: number): number {
    return rail.index * this.addresses.length + remote;
  }
}
