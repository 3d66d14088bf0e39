import type { Rail } from './fabric.js';
import type { Parting, Route, Routes, RouteUser } from './routes.js';

/** The routes of one user to one peer, each made when first needed. */
export class Destination {
  private readonly known = new Map<number, Route>();

  constructor(
    private readonly routes: Routes,
    /** Of the peer's rails. */
    readonly addresses: readonly Buffer[],
    private readonly user: RouteUser,
  ) {}

  route(rail: Rail, remoteRail: number): Route {
    const slot = rail.index * this.addresses.length + remoteRail;
    let route = this.known.get(slot);
    if (route === undefined)
      this.known.set(
        slot,
        (route = this.routes.acquire(rail, this.addresses[remoteRail]!, this.user)),
      );
    return route;
  }

  release(parting: Parting): void {
    for (const route of this.known.values()) this.routes.release(route, this.user, parting);
    this.known.clear();
  }
}
